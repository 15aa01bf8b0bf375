"""Builds the Polish pack. Nothing here is imported to analyse text."""
