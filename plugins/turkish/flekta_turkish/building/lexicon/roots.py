"""Gathering roots from the dictionaries, the grammar's own lists and the corpora."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from flekta_turkish.building.lexicon.endings import Point
from flekta_turkish.building.lexicon.morphotactics import read_table
from flekta_turkish.building.lexicon.stems import Root, Stem, usual_marks
from flekta_turkish.building.sources.corpora import Token, split_analysis
from flekta_turkish.morphology.alphabet import plain, without_circumflexes
from flekta_turkish.morphology.phonology import sound_after
from flekta_turkish.morphology.tagging import derivations_of

Roots = dict[tuple[str, str], Root]  # By plain spelling and part of speech.

_OPEN = ("Noun", "Name", "Adj", "Verb", "Adverb", "Conj", "Det", "Dup", "Interj")
_TREEBANK_POS = {"NOUN": "Noun", "PROPN": "Name", "ADJ": "Adj", "VERB": "Verb", "ADV": "Adverb"}


def root_key(analysis: str) -> tuple[str, str]:
    root, tags = split_analysis(analysis)
    return plain(root), "Name" if tags.startswith("+Noun+Prop") else derivations_of(tags)[0]


def treebank_key(token: Token) -> tuple[str, str]:
    return plain(token.lemma), _TREEBANK_POS.get(token.upos, "")


def gather_roots(dictionary: Iterable[Root], tokens: Sequence[Token]) -> Roots:
    roots: Roots = {}
    for root in dictionary:
        _merge(roots, root)
    _add_listed(roots)
    _add_trmor(roots, tokens)
    _prefer_trmor(roots)
    _add_irregular(roots)
    for token in tokens:
        key = root_key(token.analyses[0]) if token.analyses else treebank_key(token)
        is_typed = token.form.partition("'")[0] == token.lemma and not token.lemma.islower()
        if key not in roots and key[1] == "Name" and token.lemma.isalpha() and is_typed:
            _merge(roots, new_root(token.lemma, "Name", "treebank"))
        if key in roots:
            roots[key].count += 1
    _settle_capitals(roots, tokens)
    _drop_lowered_names(roots)
    return roots


def new_root(spelling: str, pos: str, source: str) -> Root:
    """A root of which the corpus alone tells, so it may soften or not."""
    spelling = without_circumflexes(spelling) if pos == "Name" else plain(spelling)
    marks = usual_marks(spelling, pos)
    return Root(spelling, pos, {marks} if pos == "Verb" else {marks, frozenset()}, sources={source})


def _merge(roots: Roots, new: Root) -> None:
    key = plain(new.spelling), new.pos
    if old := roots.get(key):
        # A root with a life of its own is its own headword, though a compound shares it.
        headword = old.headword and new.headword
        new = replace(old, marks=old.marks | new.marks, sources=old.sources | new.sources)
        new.headword = headword
    roots[key] = replace(new, marks=set(new.marks), sources=set(new.sources), irregular=[])


def _add_listed(roots: Roots) -> None:
    for pos, mark, *spellings in read_table("roots.txt"):
        for spelling in spellings:
            plain_root = Root(spelling, pos, {frozenset()}, sources={"dictionary"})
            root = roots.setdefault((spelling, pos), plain_root)
            own = frozenset(mark.split(",")) - {"", "also"}
            root.marks = root.marks | {own} if "also" in mark else {old | own for old in root.marks}


def _add_irregular(roots: Roots) -> None:
    for letters, analysis, states, *marks in read_table("words.txt"):
        key, tags = root_key(analysis), split_analysis(analysis)[1]
        sound = sound_after(letters)
        if marks == ["before-y"]:
            sound, marks = sound._replace(needs="y"), []
        sound = sound._replace(marks=frozenset(marks))
        root = roots.setdefault(key, Root(*key, sources={"dictionary", "trmor"}, count=1))
        points = tuple(Point("", state, tags, sound) for state in states.split(","))
        root.irregular.append(Stem(letters, points))


def _add_trmor(roots: Roots, tokens: Sequence[Token]) -> None:
    irregular = {root_key(row[1]) for row in read_table("words.txt")}
    for analysis in dict.fromkeys(_listed_analyses(roots, tokens)):
        key = spelling, pos = root_key(analysis)
        is_open = pos in _OPEN or pos.startswith(("Postp", "Num+Card", "Num+Ord"))
        if key in roots:
            roots[key].sources.add("trmor")
        elif is_open and spelling.isalpha() and key not in irregular:
            _merge(roots, new_root(split_analysis(analysis)[0], pos, "trmor"))


def _listed_analyses(roots: Roots, tokens: Sequence[Token]) -> Iterator[str]:
    for token in tokens:
        if not is_unanalysed(token) or root_key(token.analyses[0]) in roots:
            yield from token.analyses


def is_unanalysed(token: Token) -> bool:
    """TrMor calls a word that its analyser lacks a bare noun: `zerdari'nin+Noun+A3sg+Pnon+Nom`.

    So its sole reading as such a noun proves nothing.
    """
    if len(token.analyses) != 1:
        return False
    root, tags = split_analysis(token.analyses[0])
    bare = tags == "+Noun+A3sg+Pnon+Nom" and plain(root) == plain(token.form)
    return root == "*UNKNOWN*" or bare


def _prefer_trmor(roots: Roots) -> None:
    """Where TrMor knows a word as an adjective alone, it is a noun only by derivation."""
    for spelling, pos in list(roots):
        root, other = roots[spelling, pos], {"Noun": "Adj", "Adj": "Noun"}.get(pos, "")
        rival = roots.get((spelling, other))
        if rival and "trmor" in rival.sources and "trmor" not in root.sources:
            del roots[spelling, pos]
            rival.marks = root.marks | (rival.marks if "dictionary" in rival.sources else set())


def _drop_lowered_names(roots: Roots) -> None:
    """TrMor also lists `türkiye` as a common noun."""
    for (spelling, pos), root in list(roots.items()):
        name = roots.get((spelling, "Name"))
        if pos == "Noun" and root.sources == {"trmor"} and name and name.count > root.count:
            del roots[spelling, pos]


def _settle_capitals(roots: Roots, tokens: Sequence[Token]) -> None:
    """A name is spelt in capitals if it is an abbreviation: `TL`, but `İzmir`."""
    typed = Counter(token.form.partition("'")[0] for token in tokens)
    for (spelling, pos), root in roots.items():
        if pos == "Name":
            upper = spelling.replace("i", "İ").upper()
            listed = "abbreviations" in root.sources
            only_so = root.sources <= {"abbreviations", "proper-from-corpus", "trmor", "treebank"}
            never_title = typed[upper] > 1 and not typed[upper[0] + spelling[1:]]
            if (listed and only_so and typed[upper] >= typed[root.spelling]) or (
                never_title and (listed or len(spelling) < 6)
            ):
                root.spelling, root.marks = upper, {frozenset(("abbreviation",))}
            else:
                root.marks = {marks - {"abbreviation"} for marks in root.marks}
