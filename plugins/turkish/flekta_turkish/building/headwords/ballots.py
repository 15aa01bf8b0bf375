"""A treebank's tokens as votes on the readings of their forms."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from flekta_turkish.building.headwords.derivations import Word, keys_of
from flekta_turkish.building.headwords.ladders import Ladders
from flekta_turkish.building.sources.corpora import Sentence, Token
from flekta_turkish.morphology.alphabet import plain
from flekta_turkish.morphology.lexicon import FIRST_LISTED, Lexicon

Ladder = list[Word]


@dataclass(frozen=True)
class Ballot:
    school: str
    count: int
    matches: list[Ladder]  # The ladders that hold the token's lemma, from that rung up.


def cast_ballots(lexicon: Lexicon, ladders: Ladders, sentences: Sequence[Sentence]) -> list[Ballot]:
    counts = Counter(
        (token, sentence.school)
        for sentence in sentences
        for token in sentence.tokens
        if token.lemma and token.form[0].isalpha() and token.upos != "PROPN"
    )
    options = _options(lexicon, ladders, sorted({token.form for token, _ in counts}))
    return [
        Ballot(school, count, _matches(token, options[token.form]))
        for (token, school), count in counts.items()
    ]


def _options(lexicon: Lexicon, ladders: Ladders, forms: list[str]) -> dict[str, list[Ladder]]:
    readings = lexicon.read(forms)
    options = defaultdict(list)
    columns = readings.form_ids.tolist(), readings.roots.tolist(), readings.taggings
    for form, root, tagging, keys in zip(*columns, keys_of(readings), strict=True):
        if root >= FIRST_LISTED and not tagging.is_name:
            options[forms[form]].append(ladders.of(root, keys))
    return options


def _matches(token: Token, options: list[Ladder]) -> list[Ladder]:
    lemma = plain(token.lemma)
    return [
        ladder[rung:]
        for ladder in options
        for rung, (spelling, _) in enumerate(ladder)
        if spelling == lemma
    ]
