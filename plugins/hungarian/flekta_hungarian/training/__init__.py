"""Builds the Hungarian pack. Nothing here is imported to analyse text."""
