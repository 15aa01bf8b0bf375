"""The dictionary's readings as arrays: which lexemes a form may belong to, and in which slots."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flekta.plugin import Ints
from flekta_polish.training.dictionary import Reading

Flags = NDArray[np.bool_]

_VERB_CLASSES = frozenset(
    ("fin", "bedzie", "praet", "cond", "impt", "imps", "inf", "pcon", "pant", "ger", "pact", "ppas")
)
CLOSED = "closed"  # The kind of the lexemes whose forms follow no common pattern.


class Lexeme(NamedTuple):
    """A noun's singular and plural are two, as `życia` is common and `życiach` is not."""

    name: str  # As in `Reading`.
    kind: str  # Lexemes of a kind have the same slots.
    word_class: str  # Only of a closed one: `by` the conjunction is not `by` the particle.

    @property
    def lemma(self) -> str:
        return self.name.partition(":")[0]


class Slot(NamedTuple):
    kind: str
    tag: str  # With one value in each field.


@dataclass(frozen=True, eq=False)
class Paradigms:
    """A pair is a form with one of its lexemes. A row is a pair in one slot. Both are by form."""

    forms: Sequence[str]
    lexemes: Sequence[Lexeme]
    slots: Sequence[Slot]
    pair_forms: Ints
    pair_lexemes: Ints
    row_pairs: Ints
    row_slots: Ints
    is_rare_row: Flags

    @staticmethod
    def of(readings: Mapping[str, Sequence[Reading]]) -> Paradigms:
        lexemes: dict[Lexeme, int] = {}
        slots: dict[Slot, int] = {}
        pairs: dict[tuple[int, int], int] = {}
        rows = []
        for form, options in enumerate(readings.values()):
            for name, tag, is_rare in options:
                for slot in _slots_of(tag, name[0].isupper()):
                    word_class = tag.partition(":")[0] if slot.kind == CLOSED else ""
                    lexeme = lexemes.setdefault(Lexeme(name, slot.kind, word_class), len(lexemes))
                    pair = pairs.setdefault((form, lexeme), len(pairs))
                    rows.append((pair, slots.setdefault(slot, len(slots)), is_rare))
        pair_forms, pair_lexemes = np.array(list(pairs), np.int32).T
        row_pairs, row_slots, is_rare_row = np.array(rows, np.int32).T
        arrays = pair_forms, pair_lexemes, row_pairs, row_slots, is_rare_row > 0
        return Paradigms(list(readings), list(lexemes), list(slots), *arrays)


@cache
def _slots_of(tag: str, is_name: bool) -> list[Slot]:
    word_class, *fields = tag.replace("imperf.perf", "imperf").split(":")
    fields = [field for field in fields if "col" not in field]  # Which numerals it takes.
    choices = product([word_class], *(field.split(".") for field in fields))
    return [Slot(_kind(values, is_name), ":".join(values)) for values in choices]


def _kind(values: Sequence[str], is_name: bool) -> str:
    word_class = values[0]
    if word_class in ("subst", "depr"):
        number = "pt" if "pt" in values else values[1]  # A noun that has only a plural.
        gender = "m1" if word_class == "depr" else values[3]
        return f"{'name' if is_name else 'noun'} {number} {gender}"
    if word_class in _VERB_CLASSES:
        return "verb perfective" if "perf" in values else "verb imperfective"
    if word_class.startswith("adj"):
        return "adjective compared" if values[-1] in ("com", "sup") else "adjective"
    return CLOSED
