"""Building the Czech pack. See docs/guide/czech.md. Nothing here is needed to analyse text."""
