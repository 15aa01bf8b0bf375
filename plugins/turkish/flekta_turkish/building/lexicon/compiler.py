"""Laying out roots, the guesser and the endings as one automaton."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, reduce
from operator import or_

import numpy as np

from flekta.plugin import Ints, hashed, lengths, objects, offsets_of
from flekta_turkish.building.lexicon.endings import Endings, Node, Point
from flekta_turkish.building.lexicon.guesser import add_guesser
from flekta_turkish.building.lexicon.stems import Root, syllables
from flekta_turkish.morphology.alphabet import ALPHABET, plain
from flekta_turkish.morphology.automaton import (
    ABBREVIATION,
    ANYTHING,
    CLITICS,
    END,
    GUESSER,
    LEXICON,
    NAME,
    THE_END,
    UNSEEN,
    WORD,
    Automaton,
    bit_of,
)
from flekta_turkish.morphology.heads import HEAD_STATES
from flekta_turkish.morphology.lexicon import (
    BARREN,
    FIRST_LISTED,
    FRONTED,
    GUESSED_STATES,
    REGULAR,
    Lexicon,
)
from flekta_turkish.morphology.phonology import ANY_SOUND, clitics


def compile_lexicon(roots: Sequence[Root], endings: Endings) -> Lexicon:
    """Root `i` gets the number `FIRST_LISTED + i`."""
    if not endings.nodes[GUESSER].edges:
        add_guesser(endings)
    stems = [
        (stem.letters, (number, endings.node(stem.points), stem.cost + UNSEEN * (not root.count)))
        for number, root in enumerate(roots, FIRST_LISTED)
        for stem in root.stems()
        if set(stem.letters) <= set(ALPHABET)
    ]
    starts = [
        endings.node(Point("", state, "", sound) for sound in ANY_SOUND) for state in HEAD_STATES
    ]
    nodes = list(endings.nodes)
    head_nodes = np.arange(len(starts), dtype=np.int32) + len(nodes)
    nodes += [Node({}, [(number, start, 0)]) for number, start in enumerate(starts)]
    _add_trie(nodes, LEXICON, stems)
    _add_trie(nodes, CLITICS, [(clitic[::-1], (0, END, 0)) for clitic in clitics()])

    unlisted = [Root("", f"{state}?", sources={state}) for state in (*HEAD_STATES, *GUESSED_STATES)]
    everything = [*unlisted, *roots]
    kinds = np.array(list(map(_kind, everything)), np.uint8)
    spellings = objects([root.spelling for root in everything])
    groups = objects(list(endings.groups))
    coining = np.array(list(map(_coining, everything)), np.uint8)
    automaton = Automaton(*_flatten(nodes), kinds)
    return Lexicon(automaton, head_nodes, groups, spellings, coining, _evidence(everything))


def _coining(root: Root) -> int:
    if not root.spelling:
        return REGULAR if root.sources <= set(GUESSED_STATES) else BARREN
    if not syllables(plain(root.spelling)) or all("abbreviation" in marks for marks in root.marks):
        return BARREN
    return FRONTED if all("front" in marks for marks in root.marks) else REGULAR


def _kind(root: Root) -> int:
    if root.pos != "Name":
        return WORD
    return ABBREVIATION if any("abbreviation" in marks for marks in root.marks) else NAME


def _evidence(roots: Sequence[Root]) -> Ints:
    identities = hashed([f"{plain(root.spelling)}+{root.pos}" for root in roots])
    sources = hashed([" ".join([root.pos[:4], *sorted(root.sources)]) for root in roots])
    counts = np.array([root.count.bit_length() for root in roots], np.int32)
    return np.column_stack([identities, sources, counts, np.zeros_like(counts)])


def _add_trie(nodes: list[Node], top: int, stems: list[tuple[str, tuple[int, int, int]]]) -> None:
    nodes[top] = Node({}, [])
    for letters, way in sorted(set(stems)):
        node = nodes[top]
        for letter in letters:
            if letter not in node.edges:
                node.edges[letter] = len(nodes)
                nodes.append(Node({}, []))
            node = nodes[node.edges[letter]]
        node.exits.append(way)


def _flatten(nodes: list[Node]) -> tuple[Ints, Ints, Ints]:
    firsts = [offsets_of(lengths(column)) for column in zip(*nodes, strict=True)]
    edges = [
        node.edges[letter] << 8 | ALPHABET.index(letter)
        for node in nodes
        for letter in sorted(node.edges, key=ALPHABET.index)
    ]

    @cache
    def ahead(number: int) -> int:
        """A missing apostrophe is passed over, and then anything may come."""
        node = nodes[number]
        if number == END or "'" in node.edges:
            return THE_END if number == END else ANYTHING
        bits = [bit_of(ALPHABET.index(letter)) for letter in node.edges]
        return reduce(or_, [*bits, *(ahead(target) for _, target, _ in node.exits)], 0)

    exits = [(*way, ahead(way[1])) for node in nodes for way in node.exits]
    return np.column_stack(firsts), np.array(edges, np.int32), np.array(exits, np.int32)
