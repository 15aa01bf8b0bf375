"""Cutting text into tokens and sentences."""
