"""Laying out roots, the guesser and the endings as one automaton, with its tables."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, reduce
from operator import or_

import numpy as np

from flekta.plugin import Array, lengths, offsets_of
from flekta_turkish.building.lexicon.coinage import headword_tables
from flekta_turkish.building.lexicon.endings import Endings, Exit, Node, Point
from flekta_turkish.building.lexicon.groups import group_table
from flekta_turkish.building.lexicon.guesser import add_guesser
from flekta_turkish.building.lexicon.phonology import ANY_SOUND, clitics
from flekta_turkish.building.lexicon.stems import SOURCES, Root, syllables
from flekta_turkish.morphology import lexicon as columns
from flekta_turkish.morphology.alphabet import ALPHABET, plain
from flekta_turkish.morphology.automaton import ANYTHING, BARRED, THE_END, UNSEEN, bit_of
from flekta_turkish.morphology.forms import HEAD_STATES
from flekta_turkish.morphology.lexicon import (
    CLITICS,
    END,
    FIRST_LISTED,
    GUESSED_NAME,
    GUESSED_NOUN,
    GUESSED_VERB,
    GUESSER,
    HEAD_NODES,
    LISTED,
    Automaton,
    RootLexicon,
)

_CLASSES = (
    *("Noun", "Name", "Adj", "Verb", "Adverb", "Conj", "Det", "Interj", "Dup", "Ques"),
    *("Pron+Pers", "Pron+Demons", "Pron+Quant", "Pron+Ques", "Pron+Reflex", "Num+Card", "Num+Ord"),
    *("Postp+PCNom", "Postp+PCAcc", "Postp+PCDat", "Postp+PCAbl", "Postp+PCGen", "Postp+PCIns"),
)
CLASS_COUNT = 32  # The column ROOT_SOURCES holds the class, and above it a bit per source.


def compile_lexicon(roots: Sequence[Root], endings: Endings) -> RootLexicon:
    """Root `i` gets the number `FIRST_LISTED + i`."""
    if not endings.nodes[GUESSER].edges:
        add_guesser(endings)
        for number, state in enumerate(HEAD_STATES):
            target = endings.node(Point("", state, "", sound) for sound in ANY_SOUND)
            endings.nodes[HEAD_NODES + number].exits.append(Exit(number, target, 0))
    stems = [
        (stem.letters, Exit(number, endings.node(stem.points), stem.cost))
        for number, root in enumerate(roots, FIRST_LISTED)
        for stem in root.stems()
        if set(stem.letters) <= set(ALPHABET)
    ]
    nodes = list(endings.nodes)
    _add_trie(nodes, LISTED, stems)
    _add_trie(nodes, CLITICS, [(clitic[::-1], Exit(0, END, 0)) for clitic in clitics()])
    group_tags = list(endings.groups)
    headwords = headword_tables(spellings_of(roots), {})
    return RootLexicon(
        _flatten(nodes), root_table(roots), group_table(group_tags), group_tags, headwords
    )


def spellings_of(roots: Sequence[Root]) -> list[str]:
    """By each root's number."""
    return [""] * FIRST_LISTED + [root.spelling for root in roots]


def root_table(roots: Sequence[Root]) -> Array:
    """The column of usage stays 0. A root that has no source cannot be read."""
    table = np.zeros((FIRST_LISTED + len(roots), columns.ROOT_COLUMNS), np.int16)
    unlisted, listed = table[:FIRST_LISTED], table[FIRST_LISTED:]
    unlisted[:, columns.ROOT_SOURCES] = np.arange(FIRST_LISTED)
    unlisted[[GUESSED_NOUN, GUESSED_VERB], columns.ROOT_COINING] = columns.REGULAR
    unlisted[GUESSED_NAME, columns.ROOT_KIND] = columns.NAME
    listed[:, columns.ROOT_KIND] = [_kind(root) for root in roots]
    listed[:, columns.ROOT_COST] = [_cost(root) for root in roots]
    listed[:, columns.ROOT_SOURCES] = [_sources(root) for root in roots]
    listed[:, columns.ROOT_COUNT] = [root.count.bit_length() for root in roots]
    listed[:, columns.ROOT_COINING] = [_coining(root) for root in roots]
    return table


def _kind(root: Root) -> int:
    if root.pos != "Name":
        return columns.WORD
    if any("initials" in marks for marks in root.marks):
        return columns.INITIALS
    if any("abbreviation" in marks for marks in root.marks):
        return columns.ABBREVIATION
    return columns.NAME


def _cost(root: Root) -> int:
    if not root.sources:
        return BARRED
    return 0 if root.count else UNSEEN


def _sources(root: Root) -> int:
    bits = sum(1 << SOURCES.index(source) for source in root.sources)
    return bits * CLASS_COUNT + class_of_root(root.pos)


def class_of_root(pos: str) -> int:
    return _CLASSES.index(pos) if pos in _CLASSES else len(_CLASSES)


def _coining(root: Root) -> int:
    if not syllables(plain(root.spelling)) or all("abbreviation" in marks for marks in root.marks):
        return columns.BARREN
    return columns.FRONTED if all("front" in marks for marks in root.marks) else columns.REGULAR


def _add_trie(nodes: list[Node], top: int, stems: list[tuple[str, Exit]]) -> None:
    nodes[top] = Node({}, [])
    for letters, way in sorted(set(stems)):
        node = nodes[top]
        for letter in letters:
            if letter not in node.edges:
                node.edges[letter] = len(nodes)
                nodes.append(Node({}, []))
            node = nodes[node.edges[letter]]
        node.exits.append(way)


def _flatten(nodes: list[Node]) -> Automaton:
    first_edges = offsets_of(lengths([node.edges for node in nodes]))
    first_exits = offsets_of(lengths([node.exits for node in nodes]))
    edges = [
        node.edges[letter] << 8 | ALPHABET.index(letter)
        for node in nodes
        for letter in sorted(node.edges, key=ALPHABET.index)
    ]

    @cache
    def ahead(number: int) -> int:
        """The bits of the letters that can be read from a node."""
        node = nodes[number]
        if number == END:
            return THE_END
        if "'" in node.edges:  # A missing apostrophe is passed over, and then anything may come.
            return ANYTHING
        bits = [bit_of(ALPHABET.index(letter)) for letter in node.edges]
        return reduce(or_, [*bits, *(ahead(way.target) for way in node.exits)], 0)

    exits = [(*way, ahead(way.target)) for node in nodes for way in node.exits]
    return Automaton(
        np.column_stack([first_edges, first_exits]),
        np.array(edges, np.int32),
        np.array(exits, np.int32),
    )
