"""Commands made out of statements, because news and fiction have too few imperatives."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from random import Random

from flekta_turkish import fold
from flekta_turkish.building.sources.corpora import TRMOR, Sentence, Token
from flekta_turkish.morphology.analyses import capitalised
from flekta_turkish.morphology.phonology import sound_after, spell

_PAST = re.compile(r"[dt][ıiuü]")
_ENDINGS = {
    "": "+Pos+Imp+A2sg",
    "(y)In": "+Pos+Imp+A2pl",
    "mA": "+Neg+Imp+A2sg",
    "mAyIn": "+Neg+Imp+A2pl",
}
_BARE_NOUN = "+Noun+A3sg+Pnon+Nom"
_ODDS = (5, 5, 1, 1)
# NEW is the made-up word. Of the statement, VERB is the verb, REST all before it, LAST one word.
_COMMANDS = (
    *("REST NEW .", "REST NEW .", "LAST NEW .", "REST NEW !"),
    *("NEW LAST !", "NEW , LAST", "NEW !", '" NEW ! "'),
)
_SUBJECTS = ("NEW VERB .", "NEW VERB .", "NEW LAST VERB .", "NEW REST VERB .")
_LOOKALIKE_SHARE = 0.3
_LONGEST_START = 6


def commands_from(sentences: Sequence[Sentence]) -> Iterator[Sentence]:
    """`Kapıyı açtı.` gives `Kapıyı açın.` or `Aç kapıyı!`. Only the new word is annotated.

    For contrast, nouns that look like imperatives become subjects and predicates: `Bir sorun.`
    """
    random, nouns, phrases = Random(0), _lookalikes(sentences), list(_modifiers(sentences))
    for statement in filter(_ends_in_past, sentences):
        command = _imperative(statement.tokens[-2].lemma, *random.choices(list(_ENDINGS), _ODDS))
        yield _framed(random.choice(_COMMANDS), command, statement)
        if nouns and phrases and random.random() < _LOOKALIKE_SHARE:
            yield _framed(random.choice(_SUBJECTS), random.choice(nouns), statement)
            yield Sentence((*random.choice(phrases), random.choice(nouns), Token(".")), TRMOR)


def _modifiers(sentences: Sequence[Sentence]) -> Iterator[list[Token]]:
    """Each start of a sentence that ends in a noun's adjective or determiner."""
    for sentence in sentences:
        for end, (word, noun) in enumerate(pairwise(sentence.tokens[:_LONGEST_START]), 1):
            if word.upos in ("ADJ", "DET") and noun.upos == "NOUN":
                yield [Token(token.form) for token in sentence.tokens[:end]]


def _ends_in_past(sentence: Sentence) -> bool:
    if len(sentence.tokens) < 3 or (verb := sentence.tokens[-2]).upos != "VERB":
        return False
    return bool(verb.lemma and _PAST.fullmatch(verb.form.removeprefix(verb.lemma)))


def _imperative(stem: str, ending: str) -> Token:
    letters, _ = next(spell(ending, sound_after(stem)))
    return _annotated(stem + letters, f"{stem}+Verb{_ENDINGS[ending]}")


def _lookalikes(sentences: Sequence[Sentence]) -> list[Token]:
    """The words that TrMor reads both as a bare noun and as an imperative, as nouns."""
    forms = {
        token.form
        for sentence in sentences
        for token in sentence.tokens
        if token.form + _BARE_NOUN in token.analyses and "+Pos+Imp+A2" in "".join(token.analyses)
    }
    return [_annotated(form, form + _BARE_NOUN) for form in sorted(forms)]


def _annotated(form: str, analysis: str) -> Token:
    """Two analyses, so that it is not taken for a word that TrMor left unanalysed."""
    return Token(form, (analysis, analysis))


def _framed(frame: str, new: Token, statement: Sentence) -> Sentence:
    *rest, verb, _ = (
        Token(t.form if t.upos == "PROPN" else fold(t.form)) for t in statement.tokens
    )
    parts = {"NEW": [new], "VERB": [verb], "REST": rest, "LAST": rest[-1:]}
    tokens = [token for part in frame.split() for token in parts.get(part, [Token(part)])]
    first = int(frame.startswith('"'))
    tokens[first] = replace(tokens[first], form=capitalised(tokens[first].form))
    return Sentence(tuple(tokens), TRMOR)
