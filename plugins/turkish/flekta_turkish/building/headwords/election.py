"""Which derived words are headwords: `önemli` is one, and `yapıl` is not.

The treebanks disagree. So a logistic regression tells what belongs to a word from what belongs to
a school's way with a suffix, and then predicts how BOUN would treat each word.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from flekta_turkish.building.headwords.ballots import Ballot
from flekta_turkish.building.headwords.derivations import Word
from flekta_turkish.building.sources.corpora import BOUN

_STRENGTH = 1.0  # The inverse of the penalty on weights.
_LEANING = 0.75  # How far BOUN's way with a suffix counts against the other treebanks.
_DAMPING = 0.5  # Many tokens of one word in one treebank are mostly one decision.


def find_losers(ballots: Sequence[Ballot], traits: Mapping[Word, Sequence[str]]) -> set[Word]:
    """Of the words in `traits`, those that give way to the word that they derive from."""
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    votes = [vote for vote in sorted(_tally(ballots).items()) if vote[0][0] in traits]
    vectoriser = DictVectorizer()
    rows = vectoriser.fit_transform(
        _features(word, school, traits[word]) for (word, school, _), _ in votes
    )
    regression = LogisticRegression(C=_STRENGTH, max_iter=500)
    regression.fit(rows, [won for (_, _, won), _ in votes], [n**_DAMPING for _, n in votes])
    asked = vectoriser.transform(
        _features(word, BOUN, own, _LEANING) for word, own in traits.items()
    )
    return {word for word, won in zip(traits, regression.predict(asked), strict=True) if not won}


def objections(ballots: Sequence[Ballot]) -> Counter[Word]:
    """By how many of its tokens BOUN prefers a shorter lemma to each word."""
    leads: Counter[Word] = Counter()
    for (word, school, won), count in _tally(ballots).items():
        if school == BOUN:
            leads[word] += -count if won else count
    return leads


def _tally(ballots: Sequence[Ballot]) -> dict[tuple[Word, str, bool], int]:
    """A lemma wins its own rung, and defeats the longer words above it."""
    tally: dict[tuple[Word, str, bool], int] = defaultdict(int)
    for ballot in ballots:
        winners = {ladder[0] for ladder in ballot.matches}
        for word in {word for ladder in ballot.matches for word in ladder}:
            tally[word, ballot.school, word in winners] += ballot.count
    return tally


def _features(
    word: Word, school: str, traits: Sequence[str], leaning: float = 1.0
) -> dict[str, float]:
    shared = dict.fromkeys((*traits, str(word)), 1.0)
    return shared | {f"{school} {trait}": leaning for trait in traits} | {f"{school} {word}": 1.0}
