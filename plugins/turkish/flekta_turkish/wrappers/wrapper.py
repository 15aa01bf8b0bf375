"""The hooks of any outside analyser, which gives a word's analyses but chooses none."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from flekta.plugin import (
    Analysis,
    Candidates,
    Column,
    Depth,
    Documents,
    Ints,
    Shape,
    hookimpl,
    load,
    shape_of,
)
from flekta_turkish import TURKISH, fold
from flekta_turkish.wrappers.notation import analysis_of

_LONGEST = 70  # No Turkish word is longer, and the tools take quadratic time or worse.
_NOT_WORDS = {Shape.PUNCTUATION: "+Punc", Shape.NUMBER: "+Num+Card"}


class Wrapper:
    def __init__(self, look_up: Callable[[list[str]], list[list[Analysis]]]) -> None:
        self._look_up = look_up
        self._builtin = load("tr", "builtin")

    @hookimpl
    def morph_analyse(self, forms: Sequence[str]) -> list[list[Analysis]]:
        words = [form for form in forms if len(form) <= _LONGEST and form.isprintable()]
        found = dict(zip(words, self._look_up(words), strict=True))
        return [sorted(set(found.get(form, ())), key=_simplicity) or _mark(form) for form in forms]

    @hookimpl
    def disambiguate(self, tokens: Documents, candidates: Candidates) -> Ints:
        """Choose the tool's analysis that is most like the one that `builtin` chooses."""
        ours, chosen = self._builtin.annotate(tokens, Depth.ANALYSES).analysed()

        def closest(pair: tuple[int, int]) -> int:
            form, row = pair
            theirs = candidates[form]
            if len(theirs) < 2:
                return -1
            model = ours.row(row)
            likeness = [_likeness(analysis, model) for analysis in theirs]
            return int(candidates.offsets[form]) + likeness.index(max(likeness))

        pairs = Column.of(zip(tokens.forms.ids.tolist(), chosen.tolist(), strict=True))
        return np.fromiter(pairs.map(closest), np.int32, len(pairs))


def _mark(form: str) -> list[Analysis]:
    tags = _NOT_WORDS.get(shape_of(form))
    return [analysis_of(TURKISH.orthography.without_ending(form), tags)] if tags else []


def _simplicity(analysis: Analysis) -> tuple[object, ...]:
    """A total order, since the tools' own may depend on hashes."""
    return analysis.upos == "PROPN", -len(analysis.lemma), len(analysis.feats), analysis.extras


def _likeness(analysis: Analysis, model: Analysis) -> tuple[object, ...]:
    differences = set(analysis.feats.split("|")) ^ set(model.feats.split("|"))
    root = fold(analysis.lemma)
    return (
        root == fold(model.lemma),
        root == fold(model.stem),
        analysis.upos == model.upos,
        -len(differences),
    )
