"""Training the English pack. Nothing here is needed to analyse text."""
