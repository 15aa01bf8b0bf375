"""Where the treebanks keep contradicting the reading that the model chooses."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from flekta.plugin import Column
from flekta_turkish.building.examples import lattice_of
from flekta_turkish.building.headwords.derivations import keys_of
from flekta_turkish.building.sources.corpora import BOUN, OLD_BOUN, Sentence, Token
from flekta_turkish.morphology.alphabet import plain
from flekta_turkish.morphology.analyses import spell_out
from flekta_turkish.morphology.headwords import ChainTable, Headwords
from flekta_turkish.morphology.lexicon import FIRST_LISTED
from flekta_turkish.morphology.model import Model

# What one token's vote counts.
_LEMMA_VOTES = defaultdict(lambda: 0.5, {BOUN: 2.0, OLD_BOUN: 0.5})
_UPOS_VOTES = defaultdict(lambda: 0.1, {BOUN: 2.0, OLD_BOUN: 0.2})
_LEAST_LEAD = 2.6  # An exception needs the votes of several tokens.

Votes = dict[int, dict[str, float]]  # Per key of a chain. The empty string stands for the rule.


@dataclass(frozen=True)
class _Choice:
    token: Token
    school: str
    keys: tuple[int, ...]
    stem: str
    lemma: str
    upos: str


def corrected(model: Model, sentences: Sequence[Sentence]) -> Model:
    """`mu` has the lemma `mi`, and the adjective `bütün` is DET."""
    choices = list(_choices(model, sentences))
    lemmas = model.headwords.lemmas.entries() | _odd_lemmas(choices)
    upos = _odd_upos(choices) | model.headwords.upos.entries()
    return replace(model, headwords=Headwords(ChainTable.of(lemmas), ChainTable.of(upos)))


def _choices(model: Model, sentences: Sequence[Sentence]) -> Iterator[_Choice]:
    tokens = [(token, sentence.school) for sentence in sentences for token in sentence.tokens]
    forms = Column.of(token.form for token, _ in tokens)
    readings = model.lexicon.read(forms.values)
    columns, keys = spell_out(model.lexicon, model.headwords, readings), keys_of(readings)
    rows = model.choose(lattice_of(model.lexicon, readings, sentences, forms.ids)).tolist()
    for (token, school), row in zip(tokens, rows, strict=True):
        if token.lemma and row >= 0 and readings.roots[row] >= FIRST_LISTED:
            stem, lemma, upos = (columns[name][row] for name in ("stem", "lemma", "upos"))
            if upos != "PROPN":
                yield _Choice(token, school, keys[row], stem, lemma, upos)


def _odd_lemmas(choices: list[_Choice]) -> dict[int, str]:
    """Only for roots. Whether a derived word is a headword has been settled."""
    votes: Votes = defaultdict(lambda: defaultdict(float))
    for choice in choices:
        lemma = plain(choice.token.lemma)
        if choice.lemma == choice.stem and lemma.isalpha():
            is_derived = len(choice.keys) > 1 and len(lemma) > len(choice.stem)
            vote = "" if is_derived or lemma.startswith(choice.stem) else lemma
            votes[choice.keys[0]][vote] += _LEMMA_VOTES[choice.school]
    return _exceptions(votes)


def _odd_upos(choices: list[_Choice]) -> dict[int, str]:
    votes: Votes = defaultdict(lambda: defaultdict(float))
    for choice in choices:
        vote = "" if choice.token.upos == choice.upos else choice.token.upos
        votes[choice.keys[-1]][vote] += _UPOS_VOTES[choice.school]
    return _exceptions(votes)


def _exceptions(votes: Votes) -> dict[int, str]:
    leaders = {key: max(sorted(tally), key=tally.__getitem__) for key, tally in votes.items()}
    return {
        key: leader
        for key, leader in leaders.items()
        if votes[key][leader] >= votes[key][""] + _LEAST_LEAD
    }
