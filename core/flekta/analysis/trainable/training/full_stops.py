"""Examples of words cut from their full stop, where a treebank has `pl.` or `2004.` as one token.

The tokeniser always makes two of them, and a pack must know both cuts.
"""

from __future__ import annotations

from collections.abc import Sequence

from flekta.analysis.trainable.training.corpus import Sentence
from flekta.text.analyses import Analysis

FULL_STOP = ".", Analysis(".", "PUNCT")


def with_stops_cut_off(sentences: Sequence[Sentence]) -> list[Sentence]:
    """The sentences, with every second one in the tokeniser's cut."""
    return [_recut(sentence) if row % 2 else sentence for row, sentence in enumerate(sentences)]


def _recut(sentence: Sentence) -> Sentence:
    tokens: list[tuple[str, Analysis]] = []
    for token in sentence:
        form, analysis = token
        if form.endswith(".") and form[:-1].isalnum():
            lemma = analysis.lemma.removesuffix(".")
            tokens += (form[:-1], Analysis(lemma, analysis.upos, analysis.feats)), FULL_STOP
        else:
            tokens.append(token)
    return tokens
