"""Building a language's table of word vectors from a multilingual teacher."""

from flekta.scaffolding.vectors.build import build_table, rekey_table

__all__ = ["build_table", "rekey_table"]
