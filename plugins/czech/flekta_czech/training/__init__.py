"""Building the Czech pack. See docs/czech.md. Nothing here is needed to analyse text."""
