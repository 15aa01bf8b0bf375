"""Learning from the treebanks which word on each chain of derivations is the lemma."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from itertools import product
from zlib import crc32

from flekta_turkish.building.headwords.ballots import Ballot, cast_ballots
from flekta_turkish.building.headwords.derivations import Word
from flekta_turkish.building.headwords.election import find_losers, objections
from flekta_turkish.building.headwords.ladders import Ladders
from flekta_turkish.building.headwords.presumptions import (
    VERBAL_NOUNS,
    everyday_nouns,
    presumed_headwords,
)
from flekta_turkish.building.lexicon.stems import Root
from flekta_turkish.building.sources.corpora import Sentence
from flekta_turkish.morphology.alphabet import plain
from flekta_turkish.morphology.analyses import capitalised
from flekta_turkish.morphology.coinage import coined_suffixes
from flekta_turkish.morphology.headwords import ChainTable, Headwords, coined_words, coining_levels
from flekta_turkish.morphology.lexicon import FIRST_LISTED, Lexicon
from flekta_turkish.morphology.phonology import spell
from flekta_turkish.morphology.tagging import chained

_CHAIN = 0xFFFFFFFF  # The part of a key that is not the root.


def elect_headwords(
    lexicon: Lexicon,
    roots: Sequence[Root],
    dictionary: set[Word],
    sentences: Sequence[Sentence],
    frequencies: Mapping[str, float],
) -> Headwords:
    dictionary = dictionary | everyday_nouns(frequencies)
    ladders = Ladders(lexicon, roots, dictionary | _unlisted_words(lexicon, roots, sentences))
    return headwords_of(ladders, cast_ballots(lexicon, ladders, sentences), dictionary, frequencies)


def _unlisted_words(
    lexicon: Lexicon, roots: Sequence[Root], sentences: Sequence[Sentence]
) -> set[Word]:
    """The treebanks' lemmas, the words that their forms coin, and every verb's agent noun."""
    tokens = [token for sentence in sentences for token in sentence.tokens if token.lemma]
    readings = lexicon.read(sorted({token.form for token in tokens}))
    rows = (coining_levels(lexicon, readings) > 0).nonzero()[0]
    rows = rows[readings.roots[rows] >= FIRST_LISTED]
    words = coined_words(lexicon, readings, rows, lexicon.spellings[readings.roots[rows]])
    spellings = set(map(plain, (*words, *(token.lemma for token in tokens))))
    agents = {
        (stem.letters + letters, False)
        for root in roots
        for stem in (root.stems() if root.pos == "Verb" else ())
        for letters, _ in spell("(y)IcI", stem.points[0].sound)
    }
    return agents | set(product(filter(str.isalpha, spellings), (True, False)))


def headwords_of(
    ladders: Ladders, ballots: list[Ballot], dictionary: set[Word], frequencies: Mapping[str, float]
) -> Headwords:
    traits = _traits(ladders, dictionary)
    listed = {w: ladders.origins[w].steps[-1] for w, own in traits.items() if "unlisted" not in own}
    presumed = presumed_headwords(listed, objections(ballots), frequencies)
    losers = find_losers(ballots, traits) - presumed
    lemmas = _derived_lemmas(ladders, losers) | _root_lemmas(ladders, losers)
    return Headwords(ChainTable.of(lemmas), ChainTable.of(_verbal_nouns(ladders, losers)))


def _traits(ladders: Ladders, dictionary: Collection[Word]) -> dict[Word, list[str]]:
    """What may tell whether a derived word is a headword, if it has few votes."""
    roots = set(map(ladders.root_word, ladders.root_numbers))
    traits = {}
    for word, found in ladders.origins.items():
        step = found.steps[-1]
        listed = "root" if word in roots else "listed" if word in dictionary else "unlisted"
        traits[word] = ["derived", step, listed, f"{step} {listed}", " ".join(found.steps[-2:])]
    return traits


def _derived_lemmas(ladders: Ladders, losers: set[Word]) -> dict[int, str]:
    """A loser needs an entry only where it would otherwise be coined."""
    lemmas = {}
    for key, found in ladders.derived.items():
        if found.word not in losers or len(coined_suffixes(found.steps)) == len(found.steps) - 1:
            lemma = _headword(ladders.of(found.root, found.keys), losers)
            lemmas[key] = capitalised(lemma) if ladders.root(found.root).pos == "Name" else lemma
    return lemmas


def _verbal_nouns(ladders: Ladders, losers: set[Word]) -> dict[int, str]:
    """One that is a headword is a NOUN, also with a copula or `-ki`."""
    keys = [
        key
        for key, found in ladders.derived.items()
        if found.steps[-1] in VERBAL_NOUNS and found.word not in losers
    ]
    longer = [
        key & ~_CHAIN | chained(key & _CHAIN, step)
        for key, step in product(keys, ("Verb+Zero", "Adj+Rel"))
    ]
    return dict.fromkeys(keys + longer, "NOUN")


def _headword(ladder: list[Word], losers: set[Word]) -> str:
    return next((word for word in reversed(ladder) if word not in losers), ladder[0])[0]


def _root_lemmas(ladders: Ladders, losers: set[Word]) -> dict[int, str]:
    """Only a verb gives way: the root `düğme` has nothing to do with a verb `düğ`."""
    lemmas, verbs = {}, {word for word in losers if word[1]}
    for number in ladders.root_numbers:
        root, lemma = ladders.root(number), _headword(ladders.of(number, ()), verbs)
        if root.pos != "Name" and lemma != root.spelling:
            lemmas[number << 32 | crc32(root.pos.encode())] = lemma
    return lemmas
