"""The hooks of the back end `builtin`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, cached_property

import numpy as np

from flekta.plugin import Analyses, Candidates, Documents, Ints, Lattice, hookimpl
from flekta_turkish.morphology.analyses import spell_out
from flekta_turkish.morphology.context import attributes_of
from flekta_turkish.morphology.model import Model

shipped_model = cache(Model.load)


class Builtin:
    def __init__(self, load_model: Callable[[], Model] = shipped_model) -> None:
        self._load_model = load_model

    @cached_property
    def _model(self) -> Model:
        return self._load_model()

    @hookimpl
    def morph_analyse(self, forms: Sequence[str]) -> Candidates:
        lexicon = self._model.lexicon
        readings = lexicon.read(forms)
        columns = spell_out(lexicon, self._model.headwords, readings)
        of_forms, columns["_reading"] = attributes_of(lexicon, readings)
        columns["_form"] = of_forms.take(readings.form_ids, axis=0)
        return Candidates(readings.offsets, Analyses(columns))

    @hookimpl
    def disambiguate(self, tokens: Documents, candidates: Candidates) -> Ints | None:
        if not len(candidates.analyses):
            return None
        of_forms = candidates.analyses["_form"].take(candidates.offsets[:-1], axis=0, mode="clip")
        of_forms[candidates.counts == 0] = 0
        lattice = Lattice(
            tokens.sentence_offsets,
            tokens.forms.ids,
            candidates.offsets,
            of_forms,
            np.ascontiguousarray(candidates.analyses["_reading"]),
        )
        return self._model.perceptron.decode(lattice)
