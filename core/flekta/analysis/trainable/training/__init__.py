"""Learning a pack from treebanks and word lists."""
