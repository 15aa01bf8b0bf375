"""Training the German pack. Nothing here is needed to analyse text."""
