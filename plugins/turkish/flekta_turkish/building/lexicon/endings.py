"""Compiling the morphotactics into the automaton's nodes, by the subset construction."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from flekta_turkish.building.lexicon.morphotactics import END_STATE, Rule, read_morphotactics
from flekta_turkish.building.lexicon.phonology import Sound, spell
from flekta_turkish.morphology.forms import HEAD_STATES
from flekta_turkish.morphology.lexicon import END, HEAD_NODES
from flekta_turkish.morphology.tagging import BOUNDARY


class Exit(NamedTuple):
    label: int  # A root or a group.
    target: int
    cost: int


class Node(NamedTuple):
    edges: dict[str, int]
    exits: list[Exit]


class Point(NamedTuple):
    """A place in the grammar, reached once some more letters have been read."""

    letters: str
    state: str
    tags: str  # Of the group so far.
    sound: Sound
    cost: int = 0


class Endings:
    """Nodes are made when a stem first needs them, and stems that end alike share them."""

    def __init__(self) -> None:
        self.nodes = [Node({}, []) for _ in range(HEAD_NODES + len(HEAD_STATES))]
        self.groups = {"": 0}
        self._states = read_morphotactics()
        self._numbers: dict[frozenset[Point], int] = {}

    def node(self, points: Iterable[Point]) -> int:
        key = frozenset(points)
        if key not in self._numbers:
            self._numbers[key] = len(self.nodes)
            self.nodes.append(Node({}, []))
            self._fill(self.nodes[-1], key)
        return self._numbers[key]

    def _fill(self, node: Node, points: frozenset[Point]) -> None:
        edges: dict[str, list[Point]] = defaultdict(list)
        exits: dict[tuple[str, int, bool], list[Point]] = defaultdict(list)
        todo = list(points)
        while todo:
            point = todo.pop()
            if point.letters:
                edges[point.letters[0]].append(point._replace(letters=point.letters[1:]))
            elif point.state == END_STATE and point.sound.allows(""):
                exits[point.tags, point.cost, True] = []
            else:
                for rule in self._states[point.state]:
                    if rule.tags.startswith(BOUNDARY):
                        onward = list(_apply(rule, point.sound, "", 0))
                        if onward:
                            exits[point.tags, point.cost, False] += onward
                    else:
                        todo += _apply(rule, point.sound, point.tags, point.cost)
        node.edges.update((letter, self.node(edges[letter])) for letter in sorted(edges))
        for (tags, cost, final), onward in sorted(exits.items()):
            group = self.groups.setdefault(tags, len(self.groups))
            node.exits.append(Exit(group, END if final else self.node(onward), cost))


def _apply(rule: Rule, sound: Sound, tags: str, cost: int) -> Iterator[Point]:
    for letters, after in _spellings(rule, sound):
        for state in rule.targets:
            yield Point(letters, state, tags + rule.tags, after, max(cost, rule.cost))


@cache
def _spellings(rule: Rule, sound: Sound) -> list[tuple[str, Sound]]:
    return list(spell(rule.suffix, sound)) if rule.applies(sound) else []
