"""Choosing the roots that enter the lexicon."""

from __future__ import annotations

from collections.abc import Sequence

from flekta_turkish.building.headwords.derivations import LEXICAL, find_derivations
from flekta_turkish.building.lexicon.compiler import compile_lexicon
from flekta_turkish.building.lexicon.endings import Endings
from flekta_turkish.building.lexicon.roots import Roots, gather_roots, new_root, treebank_key
from flekta_turkish.building.lexicon.stems import Root
from flekta_turkish.building.sources.corpora import Token
from flekta_turkish.morphology.alphabet import plain
from flekta_turkish.morphology.automaton import UNSEEN
from flekta_turkish.morphology.lexicon import FIRST_LISTED, Lexicon

_DERIVABLE = ("Noun", "Adj", "Verb", "Adverb")


def select_roots(
    dictionary: Sequence[Root], tokens: Sequence[Token], endings: Endings
) -> list[Root]:
    roots = gather_roots(dictionary, tokens)
    words = [root for root in roots.values() if root.pos != "Name"]
    lexicon = compile_lexicon(words, endings)
    _drop_derived(roots, words, lexicon)
    _add_missing(roots, tokens, lexicon)
    return [roots[key] for key in sorted(roots)]


def _drop_derived(roots: Roots, words: Sequence[Root], lexicon: Lexicon) -> None:
    """A dictionary lists `yararlan`, but its stem is `yarar`. TrMor's `kullan` is no `kul-lan`."""
    doubtful = {
        (root.spelling, root.pos == "Verb")
        for root in words
        if root.pos in _DERIVABLE and "trmor" not in root.sources
    }
    for found in find_derivations(lexicon, doubtful):
        base = words[found.root - FIRST_LISTED]
        is_sure = len(base.spelling) > 3 or (len(base.spelling) > 1 and base.count > 1)
        if is_sure and LEXICAL.issuperset(found.steps[1:]):
            spelling, is_verb = found.word
            for pos in ("Verb",) if is_verb else ("Noun", "Adj", "Adverb"):
                root = roots.get((spelling, pos))
                if root and "trmor" not in root.sources and not root.irregular:
                    del roots[spelling, pos]


def _add_missing(roots: Roots, tokens: Sequence[Token], lexicon: Lexicon) -> None:
    """A treebank's lemmas are noisy, so they count only for words that have no reading yet."""
    lower = [token for token in tokens if token.lemma.isalpha() and token.form.islower()]
    forms = sorted({token.form for token in lower})
    readings = lexicon.read(forms)
    known = {forms[form] for form in readings.form_ids[readings.costs <= UNSEEN].tolist()}
    for token in lower:
        key = spelling, pos = treebank_key(token)
        is_plausible = len(spelling) > 3 and plain(token.form).startswith(spelling[:-1])
        if token.form not in known and is_plausible and pos in _DERIVABLE and key not in roots:
            roots[key] = new_root(spelling, pos, "treebank")
