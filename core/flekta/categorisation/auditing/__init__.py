"""Finding the labels of a corpus that are likely to be wrong."""
