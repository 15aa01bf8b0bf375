"""Choosing the roots that enter the lexicon."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from flekta_turkish.building.lexicon.compiler import compile_lexicon
from flekta_turkish.building.lexicon.derivations import (
    LEXICAL,
    ListedWord,
    find_derivations,
    word_of,
)
from flekta_turkish.building.lexicon.endings import Endings
from flekta_turkish.building.lexicon.phonology import softened, sound_after, spell
from flekta_turkish.building.lexicon.roots import Roots, gather_roots, new_root, token_key
from flekta_turkish.building.lexicon.stems import Root
from flekta_turkish.building.listing import list_readings
from flekta_turkish.building.sources.corpora import INFORMAL, GoldSentence, GoldToken
from flekta_turkish.morphology.alphabet import plain
from flekta_turkish.morphology.automaton import UNSEEN
from flekta_turkish.morphology.lexicon import FIRST_LISTED, RootLexicon

_DERIVABLE = ("Noun", "Adj", "Verb", "Adverb")
_SHORTEST_NEW_ROOT = 4
_CORPORA = {"trmor", "treebank"}


def select_roots(
    dictionary: Sequence[Root],
    sentences: Sequence[GoldSentence],
    frequencies: Mapping[str, float],
    endings: Endings,
) -> list[Root]:
    tokens = [token for sentence in sentences for token in sentence.tokens]
    roots = gather_roots(dictionary, tokens, frequencies)
    words = [root for root in roots.values() if root.pos != "Name"]
    lexicon = compile_lexicon(words, endings)
    _drop_derived(roots, words, lexicon)
    # The informal corpora would add their misspellings.
    edited = [token for s in sentences if s.corpus not in INFORMAL for token in s.tokens]
    _add_from_treebanks(roots, edited, lexicon)
    _complete_compounds(roots, frequencies)
    return [roots[key] for key in sorted(roots)]


def _drop_derived(roots: Roots, words: Sequence[Root], lexicon: RootLexicon) -> None:
    """A dictionary lists `yararlan`, but its stem is `yarar`. TrMor's `kullan` is no `kul-lan`."""
    doubtful = {
        ListedWord(root.spelling, root.pos == "Verb")
        for root in words
        if root.pos in _DERIVABLE and "trmor" not in root.sources
    }
    for reading in find_derivations(lexicon, doubtful):
        base = words[reading.root - FIRST_LISTED]
        is_sure = len(base.spelling) > 3 or (len(base.spelling) > 1 and base.count > 1)
        if is_sure and LEXICAL.issuperset(reading.groups.derivations[1:]):
            for pos in ("Verb",) if word_of(reading).is_verb else ("Noun", "Adj", "Adverb"):
                root = roots.get((reading.form, pos))
                if root and "trmor" not in root.sources and not root.irregular:
                    del roots[reading.form, pos]


def _add_from_treebanks(roots: Roots, tokens: Sequence[GoldToken], lexicon: RootLexicon) -> None:
    """A treebank's lemmas are noisy, so they count only for words that have no reading yet."""
    lower = [token for token in tokens if token.lemma.isalpha() and token.form.islower()]
    readings = list_readings(lexicon, sorted({token.form for token in lower})).readings
    known = {reading.form for reading in readings if reading.cost <= UNSEEN}
    for token in lower:
        key = spelling, pos = token_key(token)
        is_long = len(spelling) >= _SHORTEST_NEW_ROOT
        is_plausible = is_long and plain(token.form).startswith(spelling[:-1])
        if token.form not in known and is_plausible and pos in _DERIVABLE and key not in roots:
            roots[key] = new_root(spelling, pos, "treebank")


def _complete_compounds(roots: Roots, frequencies: Mapping[str, float]) -> None:
    """A corpus may cut a compound's last vowel off. The headword of its `kamuoy` is `kamuoyu`."""
    nouns = [root for root in roots.values() if root.pos == "Noun"]
    listed = {root.headword or root.spelling for root in nouns if not root.sources <= _CORPORA}
    for root in nouns:
        if root.sources <= _CORPORA and len(root.spelling) > _SHORTEST_NEW_ROOT:
            vowel, _ = next(spell("I", sound_after(root.spelling)))
            for compound in (root.spelling + vowel, softened(root.spelling) + vowel):
                is_commoner = frequencies.get(compound, 0) >= frequencies.get(root.spelling, 0)
                if compound in listed and is_commoner:
                    root.headword = compound
