"""Measuring an analyser against a treebank, on surface tokens."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from flekta.analysis.analyser import Analyser
from flekta.analysis.trainable.training.compounds import without_compound_marks
from flekta.formats.conllu.treebank import TreebankSentence, treebank_documents
from flekta.text.documents import Depth, Documents

# Relations whose two ends belong in one chunk, and those that may hold a chunk together.
_LINKS = frozenset(("case", "amod", "det", "nummod", "flat", "aux", "expl"))
_INTERNAL = _LINKS | {"advmod", "cc", "compound", "conj", "cop", "fixed", "nmod", "xcomp"}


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


@dataclass(frozen=True)
class ChunkScores:
    """`None` where the treebank has no trees or the analyser gives no chunks."""

    recall: float | None = None  # Of the links, such as adjective to noun: those inside one chunk.
    precision: float | None = None  # Of the chunks of several tokens: those that are one subtree.


def score_tags(
    analyser: Analyser,
    gold: Sequence[TreebankSentence],
    same_lemma: Callable[[str, str], bool] | None = None,
) -> TagScores:
    """Analyse the treebank's own tokens.

    Lemmas are compared without compound marks and letter case, or by `same_lemma(wanted, given)`.
    """
    wanted, fold = treebank_documents(gold), analyser.language.orthography.fold
    given = analyser.annotate(wanted, Depth.ANALYSES)
    return compare_tags(wanted, given, same_lemma or (lambda a, b: fold(a) == fold(b)))


def compare_tags(
    wanted: Documents, given: Documents, same_lemma: Callable[[str, str], bool]
) -> TagScores:
    """Both have the same tokens. Those that the treebank leaves blank do not count."""
    forms = list(wanted.forms)
    is_word = [any(map(str.isalpha, form)) for form in forms]

    def pairs(wants: Iterable[str], haves: Iterable[str]) -> list[tuple[str, str]]:
        rows = zip(wants, haves, is_word, strict=True)
        return [(want, have) for want, have, counts in rows if counts and want]

    def lemmas(documents: Documents) -> Iterator[str]:
        return map(without_compound_marks, documents.layer("lemma"), forms)

    def cases(documents: Documents) -> Iterator[str]:
        return map(_case, documents.layer("feats"))

    upos_pairs = pairs(wanted.layer("upos"), given.layer("upos"))
    return TagScores(
        sum(is_word),
        _percent(same_lemma(want, have) for want, have in pairs(lemmas(wanted), lemmas(given))),
        _percent(want == have for want, have in upos_pairs),
        _percent(want == have for want, have in pairs(cases(wanted), cases(given))),
    )


def score_chunks(analyser: Analyser, gold: Sequence[TreebankSentence]) -> ChunkScores:
    """Chunk the treebank's own tokens, and compare with its dependency trees."""
    chunks = analyser.annotate(treebank_documents(gold)).chunks
    arcs = list(_arcs(gold))
    if chunks is None or not arcs:
        return ChunkScores()
    ids = chunks.ids.tolist()
    outcomes = [(kind, ids[token], ids[token] == ids[head] >= 0) for token, head, kind in arcs]
    sizes = Counter(chunk for chunk in ids if chunk >= 0)
    joins = Counter(chunk for kind, chunk, inside in outcomes if inside and kind in _INTERNAL)
    return ChunkScores(
        _percent(inside for kind, _, inside in outcomes if kind in _LINKS),
        _percent(joins[chunk] == size - 1 for chunk, size in sizes.items() if size > 1),
    )


def _arcs(gold: Sequence[TreebankSentence]) -> Iterator[tuple[int, int, str]]:
    """A token, the other token that its first word depends on, and the relation."""
    first = 0
    for sentence in gold:
        tokens = list(enumerate(sentence.tokens, first))
        homes = {word.id: number for number, token in tokens for word in token.words}
        for number, token in tokens:
            word = token.words[0]
            head = homes.get(word.head, number)
            if head != number:
                yield number, head, word.deprel.partition(":")[0]
        first += len(tokens)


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
