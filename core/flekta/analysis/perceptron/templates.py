"""Feature templates: written as text, run as two small tables."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from flekta.analysis.perceptron.search import Phase, Program
from flekta.errors import FlektaError

_SLOT = re.compile(r"(\w+)\[([-+]?\d{1,2})(?:\.\.([-+]?\d{1,2}))?\]")
MOST_SLOTS = 3


class _Slot(NamedTuple):
    chosen: bool  # Whether it reads an earlier token's chosen candidate rather than a form.
    column: int
    nearest: int
    farthest: int


@dataclass(frozen=True)
class Features:
    """The names of a lattice's columns, and the templates over them.

    A template is a column of the candidate being scored, then up to three slots of context:

    - `tag` or `tag suffix[0]` needs no context, and is scored once per form.
    - `case word[-1] word[1]` reads the neighbours' form columns, once per candidate.
    - `case case[-1] upos[-2]` reads earlier choices, once per candidate and hypothesis.
    - `case verb[1..6]` reads the first value other than 0 among the next six tokens.

    Beyond the sentence every value is 0. A candidate column of small numbers is the quickest,
    because its weights lie side by side.

    Parameters
    ----------
    form_columns, candidate_columns : tuple of str
        Names for the columns of `Lattice.forms` and `Lattice.candidates`.
    templates : tuple of str

    Examples
    --------
    >>> from flekta.plugin import Features
    >>> Features(("word",), ("tag", "lemma"), ("lemma", "tag word[1] tag[-1]")).context_width
    1
    """

    form_columns: tuple[str, ...]
    candidate_columns: tuple[str, ...]
    templates: tuple[str, ...]

    @cached_property
    def program(self) -> Program:
        """The templates as the tables that the search reads."""
        parsed = [self._parse(template) for template in self.templates]
        phases, seed = [], 1
        for number in range(len(Program._fields)):
            members = [(own, slots) for own, slots in parsed if _phase_of(slots) == number]
            phases.append(_phase(members, seed))
            seed += len(members)
        return Program(*phases)

    @cached_property
    def context_width(self) -> int:
        """How many of the first candidate columns hold all that is read besides the priors."""
        _, around, history = self.program
        read = around.templates[:, 0], history.templates[:, 0], history.choice_slots[:, 0]
        return 1 + int(np.concatenate(read).max(initial=0))

    @cached_property
    def reads_only_last_choice(self) -> bool:
        """Whether no template reads a choice before the previous token's."""
        farthest = self.program.history.choice_slots[:, 2]
        return bool((farthest == -1).all())

    def _parse(self, template: str) -> tuple[int, list[_Slot]]:
        own, *context = template.split() or [""]
        if own not in self.candidate_columns or len(context) > MOST_SLOTS:
            raise FlektaError(
                f"The template {template!r} must be one of {', '.join(self.candidate_columns)}, "
                f"then at most {MOST_SLOTS} slots."
            )
        return self.candidate_columns.index(own), list(map(self._slot, context))

    def _slot(self, text: str) -> _Slot:
        if match := _SLOT.fullmatch(text):
            name, nearest, farthest = match[1], int(match[2]), int(match[3] or match[2])
            outwards = nearest == farthest or 0 < nearest < farthest or farthest < nearest < 0
            if outwards and name in self.form_columns:
                return _Slot(False, self.form_columns.index(name), nearest, farthest)
            if outwards and name in self.candidate_columns and nearest < 0:
                return _Slot(True, self.candidate_columns.index(name), nearest, farthest)
        raise FlektaError(
            f"Cannot read the slot {text!r}. Write a form column ({', '.join(self.form_columns)}) "
            "or a candidate column of an earlier token, as in word[1] or tag[-1..-3]."
        )


def _phase_of(slots: list[_Slot]) -> int:
    """An index into `Program`."""
    return max((2 if slot.chosen else int(slot.nearest != 0) for slot in slots), default=0)


def _phase(templates: list[tuple[int, list[_Slot]]], first_seed: int) -> Phase:
    distinct = sorted({slot for _, slots in templates for slot in slots})
    rows = [
        [own, *[1 + distinct.index(slot) for slot in slots], *[0] * (MOST_SLOTS - len(slots)), seed]
        for seed, (own, slots) in enumerate(templates, first_seed)
    ]
    of_forms, of_choices = (
        np.array([slot[1:] for slot in distinct if slot.chosen == chosen], np.int32).reshape(-1, 3)
        for chosen in (False, True)
    )
    return Phase(of_forms, of_choices, np.array(rows, np.uint32).reshape(-1, 2 + MOST_SLOTS))
