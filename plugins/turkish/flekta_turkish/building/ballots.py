"""A treebank's tokens as votes on the readings of their forms."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from flekta_turkish.building.corpora import Sentence, Token
from flekta_turkish.building.derivations import Word, keys_of
from flekta_turkish.building.ladders import Ladders
from flekta_turkish.morphology.alphabet import plain
from flekta_turkish.morphology.lexicon import FIRST_LISTED, Lexicon


@dataclass(frozen=True)
class Option:
    """A reading."""

    keys: tuple[int, ...]
    ladder: list[Word]
    upos: str


@dataclass(frozen=True)
class Ballot:
    token: Token
    school: str
    count: int
    options: list[Option]
    # The options that have the token's lemma on their ladder, and its rung.
    matches: list[tuple[Option, int]]


def cast_ballots(lexicon: Lexicon, ladders: Ladders, sentences: Sequence[Sentence]) -> list[Ballot]:
    counts = Counter(
        (token, sentence.school)
        for sentence in sentences
        for token in sentence.tokens
        if token.lemma and token.form[0].isalpha() and token.upos != "PROPN"
    )
    options = _options(lexicon, ladders, sorted({token.form for token, _ in counts}))
    return [
        Ballot(token, school, count, options[token.form], _matches(token, options[token.form]))
        for (token, school), count in counts.items()
    ]


def _options(lexicon: Lexicon, ladders: Ladders, forms: list[str]) -> dict[str, list[Option]]:
    readings = lexicon.read(forms)
    options = defaultdict(list)
    columns = readings.form_ids.tolist(), readings.roots.tolist(), readings.taggings
    for form, root, tagging, keys in zip(*columns, keys_of(readings), strict=True):
        if root >= FIRST_LISTED and not tagging.is_name:
            options[forms[form]].append(Option(keys, ladders.of(root, keys), tagging.upos))
    return options


def _matches(token: Token, options: list[Option]) -> list[tuple[Option, int]]:
    lemma = plain(token.lemma)
    return [
        (option, rung)
        for option in options
        for rung, (spelling, _) in enumerate(option.ladder)
        if spelling == lemma
    ]
