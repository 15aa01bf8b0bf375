"""Learning from the treebanks which words are headwords, and where UPOS differs from the tags."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from zlib import crc32

from flekta_turkish.building.corpora import Sentence, Token
from flekta_turkish.building.derivations import Word, keys_of
from flekta_turkish.building.ladders import Ladders
from flekta_turkish.building.stems import Root
from flekta_turkish.morphology.alphabet import plain
from flekta_turkish.morphology.analyses import capitalised
from flekta_turkish.morphology.headwords import ChainTable, Headwords
from flekta_turkish.morphology.lexicon import FIRST_LISTED, Lexicon

_PRIOR_VOTES = 1.0
_LEAST_LEAD = 2.5  # An exception needs the votes of several tokens.


@dataclass(frozen=True)
class _Option:
    keys: tuple[int, ...]
    ladder: list[Word]
    upos: str


@dataclass(frozen=True)
class _Ballot:
    token: Token
    weight: float
    follows_boun: bool
    options: list[_Option]

    def matches(self) -> list[tuple[_Option, int]]:
        """The readings that have the token's lemma on their ladder, and its rung."""
        lemma = plain(self.token.lemma)
        return [
            (option, rung)
            for option in self.options
            for rung, (spelling, _) in enumerate(option.ladder)
            if spelling == lemma
        ]


def elect_headwords(
    lexicon: Lexicon, roots: Sequence[Root], dictionary: set[Word], sentences: Sequence[Sentence]
) -> Headwords:
    lemmas = {plain(token.lemma) for sentence in sentences for token in sentence.tokens}
    attested = {
        (lemma, is_verb) for lemma in lemmas if lemma.isalpha() for is_verb in (True, False)
    }
    ladders = Ladders(lexicon, roots, dictionary | attested)
    ballots = list(_ballots(lexicon, ladders, sentences))
    losers = _losers(ballots, ladders, dictionary)
    table = {
        key: found.word[0] for key, found in ladders.derived.items() if found.word not in losers
    }
    for key in table:
        if roots[(key >> 32) - FIRST_LISTED].pos == "Name":
            table[key] = capitalised(table[key])
    for number, root in zip(ladders.root_numbers, roots, strict=True):
        ladder = ladders.of(number, ())
        lemma = next((word for word in reversed(ladder) if word not in losers), ladder[0])[0]
        if root.pos != "Name" and lemma != root.spelling:
            table[number << 32 | crc32(root.pos.encode())] = lemma
    return Headwords(ChainTable.of(table | _odd_lemmas(ballots)), ChainTable.of(_odd_upos(ballots)))


def _ballots(
    lexicon: Lexicon, ladders: Ladders, sentences: Sequence[Sentence]
) -> Iterator[_Ballot]:
    counts = Counter(
        (token, sentence.weight, sentence.follows_boun)
        for sentence in sentences
        for token in sentence.tokens
        if token.lemma and token.form[0].isalpha() and token.upos != "PROPN"
    )
    forms = sorted({token.form for token, _, _ in counts})
    readings = lexicon.read(forms)
    options = defaultdict(list)
    columns = readings.form_ids.tolist(), readings.roots.tolist(), readings.taggings
    for form, root, tagging, keys in zip(*columns, keys_of(readings), strict=True):
        if root >= FIRST_LISTED and not tagging.is_name:
            options[forms[form]].append(_Option(keys, ladders.of(root, keys), tagging.upos))
    for (token, weight, follows_boun), count in counts.items():
        yield _Ballot(token, weight * count, follows_boun, options[token.form])


def _losers(ballots: list[_Ballot], ladders: Ladders, dictionary: set[Word]) -> set[Word]:
    """The derived words that are no headwords. One with few votes follows others of its kind."""
    tallies: dict[Word, list[float]] = defaultdict(lambda: [0.0, 0.0])
    for ballot in ballots:
        matches = ballot.matches()
        winners = {option.ladder[rung] for option, rung in matches}
        for word in {word for option, rung in matches for word in option.ladder[rung:]}:
            tallies[word][word in winners] += ballot.weight
    root_words = set(map(ladders.root_word, ladders.root_numbers))
    derivations = {found.word: found for found in ladders.derived.values()} | ladders.origins
    kinds = {
        word: (found.steps[-1], word in root_words, word in dictionary)
        for word, found in derivations.items()
        if word not in root_words or word in ladders.origins
    }
    shares: dict[object, list[float]] = defaultdict(lambda: [0.5, 0.5])
    for word, kind in kinds.items():
        no, yes = tallies[word]
        for side, votes in enumerate((no, yes)):
            shares[kind][side] += votes / max(no + yes, 2)
    losers = set()
    for word, kind in kinds.items():
        # A word that only a treebank lists has won a vote by that very fact.
        prior = shares[kind][1] / sum(shares[kind]) if any(kind[1:]) else 0.0
        no, yes = tallies[word]
        if 2 * (yes + _PRIOR_VOTES * prior) <= no + yes + _PRIOR_VOTES:
            losers.add(word)
    return losers


def _odd_lemmas(ballots: list[_Ballot]) -> dict[int, str]:
    """Lemmas that are on no ladder: `mi` for `mu`, `iki` for `ikinci`."""
    votes: dict[int, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for ballot in ballots:
        matches = [option for option, _ in ballot.matches()]
        for key in {option.keys[0] for option in ballot.options}:
            votes[key]["" if matches else plain(ballot.token.lemma)] += ballot.weight
    return _exceptions(votes)


def _odd_upos(ballots: list[_Ballot]) -> dict[int, str]:
    votes: dict[int, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for ballot in ballots:
        if ballot.follows_boun:
            matches = [option for option, _ in ballot.matches()]
            agreeing = [option for option in matches if option.upos == ballot.token.upos]
            for key in {option.keys[-1] for option in agreeing or matches}:
                votes[key]["" if agreeing else ballot.token.upos] += ballot.weight
    return _exceptions(votes)


def _exceptions(votes: dict[int, dict[str, float]]) -> dict[int, str]:
    """The empty string stands for the rule."""
    leaders = {key: max(sorted(tally), key=tally.__getitem__) for key, tally in votes.items()}
    return {
        key: leader
        for key, leader in leaders.items()
        if votes[key][leader] >= votes[key][""] + _LEAST_LEAD
    }
