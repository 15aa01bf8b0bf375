"""Examples of initials, which most treebanks lack: in `Jan K. odmítl`, `K` is no preposition."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import cycle

from flekta.analysis.trainable.training.corpus import Sentence
from flekta.analysis.trainable.training.full_stops import FULL_STOP
from flekta.text.analyses import Analysis

_MOST_EXAMPLES = 200
_NEIGHBOURS = 3  # An example has up to so many tokens on either side of its name.
_LEAST_WORD_COUNT = 20


def with_initials(sentences: Sequence[Sentence]) -> list[Sentence]:
    """The sentences, some followed by a short copy in which half of a full name is an initial.

    The initials are the letters that are common words too, since only those are in doubt.
    """
    counts = Counter(form for sentence in sentences for form, _ in sentence if len(form) == 1)
    words = [form for form, count in counts.items() if count >= _LEAST_WORD_COUNT]
    letters = sorted(word.upper() for word in words if word.islower() and len(word.upper()) == 1)
    places = {
        number: place
        for number, sentence in enumerate(sentences)
        for place in range(len(sentence) - 1)
        if _is_name(*sentence[place]) and _is_name(*sentence[place + 1])
    }
    chosen = list(places)[:: 1 + len(places) // _MOST_EXAMPLES]
    initials = dict(zip(chosen, cycle([(c, half) for c in letters for half in (0, 1)])))
    extended = []
    for number, sentence in enumerate(sentences):
        extended.append(sentence)
        if number in initials:
            letter, half = initials[number]
            extended.append(_example(sentence, places[number] + half, letter))
    return extended


def _is_name(form: str, analysis: Analysis) -> bool:
    return analysis.upos == "PROPN" and len(form) > 1 and form.istitle()


def _example(sentence: Sentence, place: int, letter: str) -> Sentence:
    before = sentence[max(place - _NEIGHBOURS, 0) : place]
    after = sentence[place + 1 : place + 1 + _NEIGHBOURS]
    return [*before, (letter, Analysis(letter, "PROPN")), FULL_STOP, *after]
