"""Gathering roots from the dictionaries, the grammar's own lists and the corpora."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

from flekta_turkish.building.lexicon.endings import Point
from flekta_turkish.building.lexicon.morphotactics import read_table
from flekta_turkish.building.lexicon.phonology import sound_after
from flekta_turkish.building.lexicon.stems import Root, Stem, syllables, usual_marks
from flekta_turkish.building.sources.corpora import GoldToken, split_analysis
from flekta_turkish.morphology.alphabet import (
    capitalised,
    in_capitals,
    plain,
    without_circumflexes,
)
from flekta_turkish.morphology.tagging import group_of, split_groups

Key = tuple[str, str]  # A root's plain spelling and part of speech.
Roots = dict[Key, Root]

_OPEN = ("Noun", "Name", "Adj", "Verb", "Adverb", "Conj", "Det", "Dup", "Interj")
_TREEBANK_POS = {"NOUN": "Noun", "PROPN": "Name", "ADJ": "Adj", "VERB": "Verb", "ADV": "Adverb"}
_DICTIONARIES = {"dictionary", "root-lists"}
_CURATED_NAMES = {"proper", "person-names"}
_LONGEST_UNLISTED_ABBREVIATION = 5
_FEWEST_CAPITALS = 5


@cache
def root_key(analysis: str) -> Key:
    root, tags = split_analysis(analysis)
    if tags.startswith("+Noun+Prop"):
        return plain(root), "Name"
    return plain(root), group_of(split_groups(tags)[0]).derivation


@cache
def token_key(token: GoldToken) -> Key:
    """The root that the annotation gives."""
    if token.analyses:
        return root_key(token.analyses[0])
    return plain(token.lemma), _TREEBANK_POS.get(token.upos, "")


def gather_roots(
    dictionary: Iterable[Root], tokens: Sequence[GoldToken], frequencies: Mapping[str, float]
) -> Roots:
    roots: Roots = {}
    attested = {word.partition("'")[0] for word in frequencies}
    for root in dictionary:
        # Most of these names are rare, and an unlisted name is read as it is typed anyway.
        is_rare_name = root.pos == "Name" and plain(root.spelling) not in attested
        if not (is_rare_name and root.sources == {"root-lists"}):
            _merge(roots, root, frequencies)
    _add_listed(roots)
    _add_trmor(roots, tokens)
    _prefer_trmor(roots)
    _add_irregular(roots)
    for token in tokens:
        key = token_key(token)
        is_typed = token.form.partition("'")[0] == token.lemma and not token.lemma.islower()
        if key not in roots and key[1] == "Name" and token.lemma.isalpha() and is_typed:
            roots[key] = new_root(token.lemma, "Name", "treebank")
        if key in roots:
            roots[key].count += 1
    _settle_capitals(roots, tokens, frequencies)
    _drop_lowered_names(roots)
    _drop_letters(roots)
    return roots


def as_attested_by(roots: Sequence[Root], tokens: Sequence[GoldToken]) -> list[Root]:
    """The same roots as if the corpora held only these tokens. Some are left with no source."""
    counts = Counter(map(token_key, tokens))
    keys = [(plain(root.spelling), root.pos) for root in roots]
    listed = {key for key, root in zip(keys, roots, strict=True) if root.sources != {"trmor"}}
    in_trmor = set(map(root_key, _trmor_analyses(listed, tokens)))
    attested = []
    for key, root in zip(keys, roots, strict=True):
        if root.irregular:
            attested.append(replace(root, count=1 + counts[key]))
            continue
        lost = set() if key in in_trmor else {"trmor"}
        lost |= set() if counts[key] else {"treebank"}
        attested.append(replace(root, sources=root.sources - lost, count=counts[key]))
    return attested


def new_root(spelling: str, pos: str, source: str) -> Root:
    """A root of which only running text tells, so it may soften or not."""
    spelling = without_circumflexes(spelling) if pos == "Name" else plain(spelling)
    marks = usual_marks(spelling, pos)
    return Root(spelling, pos, {marks} if pos == "Verb" else {marks, frozenset()}, sources={source})


def _merge(roots: Roots, new: Root, frequencies: Mapping[str, float]) -> None:
    key = plain(new.spelling), new.pos
    old = roots.get(key)
    if old is None:
        roots[key] = replace(new, marks=set(new.marks), sources=set(new.sources), irregular=[])
        return
    old.sources |= new.sources
    if new.sources != {"root-lists"} or new.headword:  # Zemberek's marks are the more careful.
        old.marks |= new.marks
    if not (old.headword and new.headword):
        # One list has `ayçiçek` and the other `ayçiçeği`. The commoner one is the headword.
        compound = old.headword or new.headword
        is_commoner = frequencies.get(compound, 0) >= frequencies.get(old.spelling, 0)
        old.headword = compound if is_commoner else ""


def _add_listed(roots: Roots) -> None:
    for pos, mark, *spellings in read_table("roots.txt"):
        for spelling in spellings:
            plain_root = Root(spelling, pos, {frozenset()})
            root = roots.setdefault((plain(spelling), pos), plain_root)
            root.sources.add("proper" if pos == "Name" else "dictionary")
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


def _add_trmor(roots: Roots, tokens: Sequence[GoldToken]) -> None:
    irregular = {root_key(row[1]) for row in read_table("words.txt")}
    for analysis in dict.fromkeys(_trmor_analyses(set(roots), tokens)):
        key = spelling, pos = root_key(analysis)
        is_open = pos in _OPEN or pos.startswith(("Postp", "Num+Card", "Num+Ord"))
        if key in roots:
            roots[key].sources.add("trmor")
        elif is_open and spelling.isalpha() and key not in irregular:
            roots[key] = new_root(split_analysis(analysis)[0], pos, "trmor")


def _trmor_analyses(known: set[Key], tokens: Sequence[GoldToken]) -> Iterator[str]:
    for token in tokens:
        if not is_unanalysed(token) or root_key(token.analyses[0]) in known:
            yield from token.analyses


def is_unanalysed(token: GoldToken) -> bool:
    """TrMor calls a word that its analyser lacks a bare noun: `zerdari'nin+Noun+A3sg+Pnon+Nom`.

    So its sole reading as such a noun proves nothing.
    """
    if len(token.analyses) != 1:
        return False
    root, tags = split_analysis(token.analyses[0])
    is_bare = tags == "+Noun+A3sg+Pnon+Nom" and plain(root) == plain(token.form)
    return root == "*UNKNOWN*" or is_bare


def _prefer_trmor(roots: Roots) -> None:
    """Where TrMor knows a word as an adjective alone, it is a noun only by derivation."""
    for spelling, pos in list(roots):
        root, other = roots[spelling, pos], {"Noun": "Adj", "Adj": "Noun"}.get(pos, "")
        rival = roots.get((spelling, other))
        if rival and "trmor" in rival.sources and "trmor" not in root.sources and not root.headword:
            del roots[spelling, pos]
            rival.marks = root.marks | (rival.marks if rival.sources & _DICTIONARIES else set())


def _drop_lowered_names(roots: Roots) -> None:
    """TrMor also lists `türkiye` as a common noun."""
    for (spelling, pos), root in list(roots.items()):
        name = roots.get((spelling, "Name"))
        if pos == "Noun" and root.sources == {"trmor"} and name and name.count > root.count:
            del roots[spelling, pos]


def _drop_letters(roots: Roots) -> None:
    """A letter or a unit is read as it is typed. As a root, `m` would explain `mu` and `mi`."""
    for (spelling, pos), root in list(roots.items()):
        is_letters = len(spelling) == 1 or not syllables(spelling)
        if pos in ("Noun", "Adj") and is_letters and not root.irregular:
            del roots[spelling, pos]


def _settle_capitals(
    roots: Roots, tokens: Sequence[GoldToken], frequencies: Mapping[str, float]
) -> None:
    """A name is spelt in capitals if it is an abbreviation: `TL`, but `İzmir`."""
    typed = Counter(token.form.partition("'")[0] for token in tokens)
    with_apostrophe = {word.partition("'")[0] for word in frequencies if "'" in word}
    for (spelling, pos), root in roots.items():
        if pos != "Name":
            # A unit such as `ad.` must not lend its free harmony to the word that is spelt alike.
            root.marks = {own for own in root.marks if "abbreviation" not in own} or root.marks
            continue
        capitals, title = in_capitals(spelling), capitalised(spelling)
        is_listed = "abbreviations" in root.sources
        is_only_listed_so = is_listed and not root.sources & _CURATED_NAMES
        is_short = is_listed or len(spelling) <= _LONGEST_UNLISTED_ABBREVIATION
        is_typed_so = is_short and typed[capitals] > 1 and not typed[title]
        is_abbreviation = is_typed_so or (is_only_listed_so and typed[capitals] >= typed[title])
        if is_abbreviation or not syllables(spelling):
            # `tl` can only mean `TL`, but the corpora do not show that `ml` means `ML`.
            is_known = spelling in with_apostrophe or typed[capitals] >= _FEWEST_CAPITALS
            is_meant = is_known and typed[capitals] >= 2 * typed[spelling]
            marks = ("abbreviation",) if is_meant else ("abbreviation", "initials")
            root.spelling, root.marks = capitals, {frozenset(marks)}
        else:
            root.marks = {marks - {"abbreviation"} for marks in root.marks}
