"""Measuring models, and comparing ways to build them."""
