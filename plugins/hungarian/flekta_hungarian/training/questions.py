"""The question clitic, which the treebank cuts off and flekta's tokeniser leaves on: `tudod-e`."""

from __future__ import annotations

from collections.abc import Sequence

from flekta_hungarian.training.corrections import Sentence

_CLITIC = "-e"


def with_joined_questions(sentences: Sequence[Sentence]) -> list[Sentence]:
    """The sentences, each that has the clitic followed by a copy in which it is joined."""
    extended = []
    for sentence in sentences:
        extended.append(sentence)
        forms = [form for form, _ in sentence]
        if _CLITIC in forms[1:]:
            place = forms.index(_CLITIC, 1)
            host, analysis = sentence[place - 1]
            joined = host + _CLITIC, analysis
            extended.append([*sentence[: place - 1], joined, *sentence[place + 1 :]])
    return extended
