"""Copies of sentences with careless typing or unknown roots, which the corpora have too few of."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from flekta.plugin import strip_diacritics
from flekta_turkish import fold
from flekta_turkish.building.sources.corpora import Sentence, Token, split_analysis


def with_retypings(sentences: Sequence[Sentence]) -> Iterator[Sentence]:
    for number, sentence in enumerate(sentences):
        yield sentence
        for period, retype in _RETYPINGS.items():
            if number % period == 0:
                yield replace(sentence, tokens=tuple(map(retype, sentence.tokens)))


def _typed(respell: Callable[[str], str]) -> Callable[[Token], Token]:
    return lambda token: replace(token, form=respell(token.form) or token.form)


def _with_root(respell: Callable[[str], str]) -> Callable[[Token], Token]:
    """Respell the root of a common noun, or of a verb such as `planla`, in form and annotation."""

    def retype(token: Token) -> Token:
        root, tags = split_analysis(token.analyses[0]) if token.analyses else (token.lemma, "")
        is_noun = token.upos == "NOUN" or tags.startswith("+Noun")
        is_open = is_noun or root.endswith(("la", "le"))
        if not (is_open and len(root) > 3 and root.islower() and token.form.startswith(root)):
            return token
        new = respell(root)
        token = replace(token, form=new + token.form[len(root) :])
        # Two analyses, so that it is not taken for a word that TrMor left unanalysed.
        return replace(token, analyses=(new + tags,) * 2) if tags else replace(token, lemma=new)

    return retype


def _unknown(root: str) -> str:
    return "w" + root[1:]


def _foreign(root: str) -> str:
    """Its endings will seem to break vowel harmony, as in `podcastler`."""
    return _unknown(root).translate(str.maketrans("eaiı", "aeai"))


# Each with how many sentences there are to one that is retyped so.
_RETYPINGS = {
    7: _with_root(_unknown),
    31: _with_root(_foreign),
    11: _typed(strip_diacritics),
    13: _typed(lambda form: fold(form).replace("'", "")),
    29: _typed(lambda form: form.replace("'", "")),
    47: _typed(lambda form: form.replace("i", "İ").upper()),
}
