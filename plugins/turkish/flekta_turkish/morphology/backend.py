"""The hooks of the back end `builtin`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, cached_property

import numpy as np

from flekta.plugin import Analyses, Candidates, Documents, Ints, Lattice, hookimpl
from flekta_turkish.morphology.analyses import spell_out
from flekta_turkish.morphology.context import FEATURES, attributes_of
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
        lexicon, headwords = self._model.lexicon, self._model.headwords
        readings = lexicon.read(forms)
        of_forms, of_readings = attributes_of(lexicon, readings)
        priors = self._model.perceptron.priors(readings.offsets, of_forms, of_readings)
        order = np.argsort((readings.form_ids.astype(np.int64) << 32) - priors, kind="stable")
        columns = spell_out(lexicon, headwords, readings.ranked(order))
        columns["_prior"] = priors[order]
        columns["_reading"] = of_readings[order, : FEATURES.context_width]
        columns["_form"] = of_forms.take(readings.form_ids, axis=0)
        return Candidates(readings.offsets, Analyses(columns))

    @hookimpl
    def disambiguate(self, tokens: Documents, candidates: Candidates) -> Ints | None:
        analyses, offsets = candidates.analyses, candidates.offsets
        if not len(analyses) or "_form" not in analyses.private:
            return None
        of_forms = analyses.take(np.minimum(offsets[:-1], len(analyses) - 1))["_form"]
        of_forms[candidates.counts == 0] = 0
        of_readings = np.ascontiguousarray(analyses["_reading"])
        lattice = Lattice(tokens.sentence_offsets, tokens.forms.ids, offsets, of_forms, of_readings)
        return self._model.choose(lattice, analyses["_prior"])
