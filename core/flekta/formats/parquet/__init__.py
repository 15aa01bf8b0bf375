"""Analysed Parquet: a row per document, with a list per layer."""
