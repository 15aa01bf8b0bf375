"""Copies of sentences with careless typing or unknown roots, which the corpora have too few of."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from flekta.plugin import strip_diacritics
from flekta_turkish import fold
from flekta_turkish.building.sources.corpora import GoldSentence, GoldToken, split_analysis
from flekta_turkish.morphology.alphabet import capitalised, in_capitals

Retyping = Callable[[GoldToken], GoldToken]
_COMMON_ENDING = re.compile("l[ae]r|[ıiuü]?m[ıiuü]|[ıiuü]?n[ıiuü]z|s[ıiuü]n|d[ıiuü]")


def with_retypings(sentences: Sequence[GoldSentence]) -> Iterator[GoldSentence]:
    for number, sentence in enumerate(sentences):
        yield sentence
        for period, retype in _RETYPINGS:
            if number % period == 0:
                tokens = tuple(map(retype, sentence.tokens))
                if tokens != sentence.tokens:
                    yield replace(sentence, tokens=tokens)


def _typed(respell: Callable[[str], str]) -> Retyping:
    return lambda token: token._replace(form=respell(token.form) or token.form)


def _root_and_tags(token: GoldToken) -> tuple[str, str]:
    return split_analysis(token.analyses[0]) if token.analyses else (token.lemma, "")


def _with_root(token: GoldToken, new: str) -> GoldToken:
    """The token with another root of the same length, in its form and its annotation."""
    tags = _root_and_tags(token)[1]
    typed = new if token.form[0].islower() else capitalised(new)
    form = typed + token.form[len(new) :]
    if not tags:
        return token._replace(form=form, lemma=new)
    # Two analyses, so that it is not taken for a word that TrMor left unanalysed.
    return token._replace(form=form, analyses=(new + tags, new + tags))


def _unknown_word(token: GoldToken, vowels: dict[int, int] | None = None) -> GoldToken:
    """A common noun, or a verb such as `planla`, gets a root that no dictionary has."""
    root, tags = _root_and_tags(token)
    is_noun = token.upos == "NOUN" or tags.startswith("+Noun+A")
    is_open = is_noun or root.endswith(("la", "le"))
    is_intact = token.form.startswith((root, capitalised(root)))
    # An unknown word with a capital is taken for a name, unless names rarely take its ending.
    shows_class = token.form.islower() or bool(_COMMON_ENDING.match(token.form, len(root)))
    if is_open and is_intact and shows_class and len(root) > 3 and root.islower():
        return _with_root(token, "w" + root[1:].translate(vowels or {}))
    return token


def _foreign_word(token: GoldToken) -> GoldToken:
    """Its endings will seem to break vowel harmony, as in `podcastler`."""
    return _unknown_word(token, str.maketrans("eaiı", "aeai"))


def _unknown_name(token: GoldToken) -> GoldToken:
    """It loses its apostrophe too."""
    root, tags = _root_and_tags(token)
    head = token.form.partition("'")[0]
    is_name = token.upos == "PROPN" or tags.startswith("+Noun+Prop")
    if is_name and head.istitle() and len(head) > 3 and fold(head) == fold(root):
        token = _with_root(token, "W" + head[1:])
    return token._replace(form=_without_apostrophe(token.form))


def _without_apostrophe(form: str) -> str:
    return form.replace("'", "") or form


def _drawn_out(form: str) -> str:
    """Every third length of word, so that most of a sentence stays as it is."""
    return form + form[-1] if form.isalpha() and len(form) % 3 == 0 else form


# Each with how many sentences there are to one that is retyped so.
_RETYPINGS: tuple[tuple[int, Retyping], ...] = (
    (7, _unknown_word),
    (23, _foreign_word),
    (5, _unknown_name),
    (4, _typed(strip_diacritics)),
    (13, _typed(lambda form: _without_apostrophe(fold(form)))),
    (37, _typed(lambda form: strip_diacritics(_without_apostrophe(fold(form))))),
    (3, _typed(_without_apostrophe)),
    (47, _typed(in_capitals)),
    (43, _typed(capitalised)),
    (41, _typed(_drawn_out)),
)
