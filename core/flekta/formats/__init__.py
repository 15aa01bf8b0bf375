"""Analysed text, written to files and read back."""
