"""The hooks of the back end `builtin`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, cached_property

import numpy as np

from flekta.plugin import Choices, Ints, Readings, hookimpl, kernel
from flekta_turkish.morphology.context import FEATURES, describe_readings
from flekta_turkish.morphology.forms import survey_forms
from flekta_turkish.morphology.lemmas import spell_lemmas
from flekta_turkish.morphology.model import TurkishModel
from flekta_turkish.morphology.readings import FoundReadings, find_readings
from flekta_turkish.morphology.tagset import TagNumbering

shipped_model = cache(TurkishModel.load)


class Builtin:
    """It serves one analyser, which asks about new forms from one thread at a time."""

    fixed_types = True

    def __init__(self, load_model: Callable[[], TurkishModel] = shipped_model) -> None:
        self._load_model = load_model
        self._tagset: TagNumbering | None = None

    @cached_property
    def _model(self) -> TurkishModel:
        return self._load_model()

    @hookimpl
    def morph_analyse(self, forms: Sequence[str]) -> Readings:
        lexicon = self._model.lexicon
        surveyed = survey_forms(forms)
        found = find_readings(lexicon, surveyed)
        of_forms, of_readings = describe_readings(lexicon, surveyed, found)
        priors = self._model.perceptron.priors(found.offsets, of_forms, of_readings)

        # From here on, each form's likeliest reading comes first.
        order = np.empty(len(priors), np.int32)
        _rank.sized(8 * len(priors))(found.offsets, priors, order)
        found = FoundReadings(found.offsets, found.rows.take(order, axis=0))
        numbers = of_readings[:, : FEATURES.context_width].take(order, axis=0)
        lemmas = spell_lemmas(lexicon, surveyed, found)
        if self._tagset is None or not self._tagset.has_room_for(len(order)):
            self._tagset = TagNumbering(lexicon.group_tags, len(order))
        tags = self._tagset.numbers_of(found.rows, lemmas.upos)
        return Readings(
            found.offsets, lemmas.codes, lemmas.spans, tags, self._tagset, of_forms, numbers, priors
        )

    @hookimpl
    def disambiguate(self, choices: Choices) -> Ints:
        return self._model.choose(*choices)


@kernel
def _rank(offsets: Ints, priors: Ints, order: Ints) -> None:
    """Sort each form's priors, the highest first, and note where each of them came from."""
    for form in range(len(offsets) - 1):
        for row in range(offsets[form], offsets[form + 1]):
            prior, place = priors[row], row
            while place > offsets[form] and priors[place - 1] < prior:
                priors[place], order[place] = priors[place - 1], order[place - 1]
                place -= 1
            priors[place], order[place] = prior, row
