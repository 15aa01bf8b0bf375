"""Copies of sentences with careless typing or unknown roots, which the corpora have too few of."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from flekta.plugin import strip_diacritics
from flekta_turkish import fold
from flekta_turkish.building.corpora import Sentence, Token


def with_retypings(sentences: Sequence[Sentence]) -> Iterator[Sentence]:
    for number, sentence in enumerate(sentences):
        yield sentence
        for period, retype in _RETYPINGS.items():
            if number % period == 0:
                yield replace(sentence, tokens=tuple(map(retype, sentence.tokens)))


def _typed(respell: Callable[[str], str]) -> Callable[[Token], Token]:
    return lambda token: replace(token, form=respell(token.form) or token.form)


def _with_unknown_root(token: Token) -> Token:
    """`kitapları` becomes `witapları`, which only the guesser can read."""
    lemma = token.lemma
    is_open = token.upos == "NOUN" or (token.upos == "VERB" and lemma.endswith(("la", "le")))
    if is_open and len(lemma) > 3 and lemma.islower() and token.form.startswith(lemma[:-1]):
        return replace(token, form="w" + token.form[1:], lemma="w" + lemma[1:])
    return token


# Each with how many sentences there are to one that is retyped so.
_RETYPINGS = {
    7: _with_unknown_root,
    11: _typed(strip_diacritics),
    13: _typed(lambda form: fold(form).replace("'", "")),
    29: _typed(lambda form: form.replace("'", "")),
    47: _typed(lambda form: form.replace("i", "İ").upper()),
}
