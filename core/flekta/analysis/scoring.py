"""Measuring an analyser against a treebank, on surface tokens."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from flekta.analysis.pipeline import Analyser
from flekta.text.documents import Depth, Documents
from flekta.text.treebank import TreebankSentence, treebank_documents


@dataclass(frozen=True)
class TagScores:
    """Percentages of the tokens that hold a letter; `None` where there is nothing to count."""

    tokens: int
    lemma: float | None
    upos: float | None
    case: float | None  # Among the tokens that have a case in the treebank.


@dataclass(frozen=True)
class SplitScores:
    token_f1: float
    sentence_f1: float


def score_tags(
    analyser: Analyser,
    gold: Sequence[TreebankSentence],
    same_lemma: Callable[[str, str], bool] | None = None,
) -> TagScores:
    """Analyse the treebank's own tokens.

    Lemmas are compared without letter case, or by `same_lemma(wanted, given)`.
    """
    wanted, fold = treebank_documents(gold), analyser.language.orthography.fold
    given = analyser.annotate(wanted, Depth.ANALYSES)
    return compare_tags(wanted, given, same_lemma or (lambda a, b: fold(a) == fold(b)))


def compare_tags(
    wanted: Documents, given: Documents, same_lemma: Callable[[str, str], bool]
) -> TagScores:
    """Both have the same tokens. Those that the treebank leaves blank do not count."""
    words = list(wanted.forms.map(lambda form: any(map(str.isalpha, form))))

    def pairs(layer: str) -> list[tuple[str, str]]:
        rows = zip(wanted.layer(layer), given.layer(layer), words, strict=True)
        return [(want, have) for want, have, is_word in rows if is_word and want]

    cases = ((_case(want), _case(have)) for want, have in pairs("feats"))
    return TagScores(
        sum(words),
        _percent(same_lemma(want, have) for want, have in pairs("lemma")),
        _percent(want == have for want, have in pairs("upos")),
        _percent(want == have for want, have in cases if want),
    )


def score_splits(analyser: Analyser, gold: Sequence[TreebankSentence]) -> SplitScores:
    """Tokenise the treebank's text as one paragraph."""
    document = analyser.analyze([" ".join(sentence.text for sentence in gold)], Depth.TOKENS)[0]
    wanted = _spans([[token.form for token in sentence.tokens] for sentence in gold])
    given = _spans([[token.form for token in sentence] for sentence in document.sentences])
    return SplitScores(*map(_f1, wanted, given))


def _spans(sentences: list[list[str]]) -> tuple[set[tuple[int, int]], set[tuple[int, int]]]:
    """Tokens and sentences by their offsets in the text without its white space."""
    sizes = [[len("".join(form.split())) for form in sentence] for sentence in sentences]
    tokens = accumulate((size for sentence in sizes for size in sentence), initial=0)
    return set(pairwise(tokens)), set(pairwise(accumulate(map(sum, sizes), initial=0)))


def _f1(wanted: set[tuple[int, int]], given: set[tuple[int, int]]) -> float:
    return 200 * len(wanted & given) / max(len(wanted) + len(given), 1)


def _case(feats: str) -> str:
    return next((pair for pair in feats.split("|") if pair.startswith("Case=")), "")


def _percent(outcomes: Iterable[bool]) -> float | None:
    counted = list(outcomes)
    return 100 * sum(counted) / len(counted) if counted else None
