"""Reading the grammar's tables."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from zlib import crc32

from flekta.plugin import FlektaError
from flekta_turkish import DATA
from flekta_turkish.building.lexicon.phonology import Sound
from flekta_turkish.morphology.automaton import CARELESS
from flekta_turkish.morphology.tagging import BOUNDARY

END_STATE = "end"
_CONDITION = re.compile(r"rare|(after|unless)=.+")


@dataclass(frozen=True)
class Rule:
    tags: str
    suffix: str
    targets: tuple[str, ...]
    after: frozenset[str] = frozenset()
    unless: frozenset[str] = frozenset()
    cost: int = 0

    def applies(self, sound: Sound) -> bool:
        facts = {sound.last, sound.harmony, *sound.marks}
        return not self.unless & facts and (not self.after or bool(self.after & facts))


def read_table(name: str) -> Iterator[list[str]]:
    """The cells of each line of a data file. `-` is an empty cell."""
    for line in (DATA / name).read_text(encoding="utf-8").splitlines():
        if line.strip() and not line.startswith("#"):
            yield ["" if cell == "-" else cell for cell in line.split()]


def grammar_checksum() -> int:
    """Of the files that are compiled into the model, without their comments and layout."""
    names = "morphotactics.txt", "phonology.toml", "roots.txt", "words.txt", "headwords.txt"
    return crc32(repr([list(read_table(name)) for name in names]).encode())


def read_morphotactics() -> dict[str, list[Rule]]:
    """Each state's rules. `^DB` stands in them only at the start of the tags."""
    states: dict[str, list[Rule]] = {END_STATE: []}
    rules: list[Rule] = []
    for cells in read_table("morphotactics.txt"):
        if cells[0].startswith("["):
            rules = states.setdefault(cells[0].strip("[]"), [])
        else:
            rules.append(_rule(cells, states))
    targets = {target for rules in states.values() for rule in rules for target in rule.targets}
    if missing := sorted(targets - set(states)):
        raise FlektaError(f"morphotactics.txt leads to states that it lacks: {', '.join(missing)}.")
    return states


def _rule(cells: list[str], states: dict[str, list[Rule]]) -> Rule:
    if len(cells) < 3 or not all(map(_CONDITION.fullmatch, cells[3:])):
        raise FlektaError(
            f"Cannot read '{' '.join(cell or '-' for cell in cells)}' in morphotactics.txt. A rule "
            "has tags, a suffix and next states, and then perhaps after=, unless= or rare."
        )
    tags, suffix, targets, *conditions = cells
    if (boundary := tags.find(BOUNDARY, 1)) > 0:
        rest = [tags[boundary:], *cells[1:]]
        states[" ".join(rest)] = [_rule(rest, states)]
        return Rule(tags[:boundary], "", (" ".join(rest),))
    named = {
        name: frozenset(values.split("|"))
        for name, _, values in (condition.partition("=") for condition in conditions)
    }
    cost = CARELESS if named.pop("rare", None) else 0
    return Rule(tags, suffix, tuple(targets.split(",")), cost=cost, **named)
