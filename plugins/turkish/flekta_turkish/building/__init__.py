"""Builds the built-in model: `python -m flekta_turkish.building --help`."""
