"""Building a language's table of word vectors from a multilingual teacher."""

from flekta.categorisation.distillation.build import build_table

__all__ = ["build_table"]
