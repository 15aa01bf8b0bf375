"""From batches of documents to the counts of their terms."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

import numpy as np

from flekta.analysis.analyser import Analyser
from flekta.arrays.ragged import Array, lengths, offsets_of, select_runs
from flekta.errors import FlektaError
from flekta.phrases.aliases import Aliases, spelt_alike
from flekta.phrases.counting import BatchCounts, TermCounts, Variants, count_batch
from flekta.phrases.fragments import count_ties, find_fragments
from flekta.phrases.grouping import Grouping, group_order
from flekta.phrases.occurrences import lemma_occurrences, phrase_occurrences
from flekta.phrases.reuse import analysed
from flekta.phrases.words import CorpusWords, WordClass
from flekta.runtime.parallel import ordered_map
from flekta.text.batch import Batch
from flekta.text.documents import Depth

T = TypeVar("T", TermCounts, Variants)

LAYERS_BY_KIND = {
    "lemma": ("lemma", "upos", "feats"),
    "phrase": ("lemma", "upos", "feats", "chunk"),
}
_ROWS_WORTH_SUMMING = 1_000_000


@dataclass(frozen=True, eq=False)
class CountedCorpus:
    kind: str
    words: CorpusWords
    variants: Variants
    documents: int
    totals: TermCounts  # Its one group is the whole corpus.
    by_group: list[
        TermCounts
    ]  # One table, or for documents one per batch, which keeps sorts small.
    group_names: list[str]
    demoted: Array  # Pieces of longer phrases, or lemmas that seem to be function words.
    per_document: bool  # Whether the groups are the documents.

    def merged(self, aliases: Aliases) -> CountedCorpus:
        if not len(aliases.terms):
            return self
        by_group = list(map(aliases.merged, self.by_group))
        if self.per_document:
            for part in by_group:
                part.documents[:] = 1
        return replace(self, totals=aliases.merged(self.totals), by_group=by_group)


class _RunningSum(Generic[T]):
    """Sums its parts whenever they have doubled, so that memory follows the distinct rows."""

    def __init__(self, summed: Callable[[Sequence[T]], T]) -> None:
        self._summed: Callable[[Sequence[T]], T] = summed
        self._parts: list[T] = []
        self._rows = 0
        self._limit = _ROWS_WORTH_SUMMING

    def add(self, part: T) -> None:
        self._parts.append(part)
        self._rows += len(part.terms)
        if self._rows > self._limit:
            self._rows = len(self.total().terms)
            self._limit = 2 * self._rows + _ROWS_WORTH_SUMMING

    def total(self) -> T:
        if len(self._parts) > 1:
            self._parts = [self._summed(self._parts)]
        return self._parts[0]


def count_corpus_terms(
    analyser: Analyser,
    batches: Iterable[Batch],
    kind: str,
    *,
    grouping: Grouping | None = None,
    per_document: bool = False,
    all_words: bool = False,
    jobs: int | None = None,
) -> CountedCorpus:
    """With `per_document`, each document is a group, named by its id."""
    _check_kind(kind, analyser)
    words = CorpusWords(analyser.language)

    def count(batch: Batch) -> tuple[Batch, BatchCounts, TermCounts, TermCounts]:
        counts, tied = _count(analyser, words, batch, kind, all_words)
        return batch, counts, tied, _regrouped(counts.per_document, [[0]] * len(batch.texts))

    totals, ties = _RunningSum(TermCounts.summed), _RunningSum(TermCounts.summed)
    variants = _RunningSum(Variants.summed)
    groups = _EachDocument() if per_document else _Groups(grouping)
    documents = 0
    for batch, counts, tied, total in ordered_map(count, _at_least_one(batches), jobs):
        documents += len(batch.texts)
        totals.add(total)
        variants.add(counts.variants)
        ties.add(tied)
        groups.add(batch, counts.per_document)
    corpus = CountedCorpus(
        kind=kind,
        words=words,
        variants=variants.total(),
        documents=documents,
        totals=totals.total(),
        by_group=groups.parts(),
        group_names=groups.names,
        demoted=find_fragments(totals.total(), ties.total()),
        per_document=per_document,
    )
    if kind == "phrase":
        return corpus.merged(spelt_alike(corpus.variants, corpus.totals))
    return corpus


class _EachDocument:
    """A group for each document, although two may have one id."""

    def __init__(self) -> None:
        self._parts: list[TermCounts] = []
        self.names: list[str] = []

    def add(self, batch: Batch, per_document: TermCounts) -> None:
        self._parts.append(per_document._replace(groups=per_document.groups + len(self.names)))
        self.names += batch.metadata.ids or ()

    def parts(self) -> list[TermCounts]:
        return self._parts


class _Groups:
    def __init__(self, grouping: Grouping | None) -> None:
        self._grouping = grouping
        self._sum = _RunningSum(TermCounts.summed)
        self._numbers: dict[str, int] = {}
        self.names: list[str] = []

    def add(self, batch: Batch, per_document: TermCounts) -> None:
        names: Sequence[Sequence[str]] = [()] * len(batch.texts)
        if self._grouping and batch.texts:
            names = self._grouping.groups(batch)
        self._sum.add(_regrouped(per_document, [list(map(self._number, own)) for own in names]))

    def parts(self) -> list[TermCounts]:
        return [self._sum.total()]

    def _number(self, name: str) -> int:
        if name not in self._numbers:
            self._numbers[name] = len(self.names)
            self.names.append(name)
        return self._numbers[name]


def _check_kind(kind: str, analyser: Analyser) -> None:
    if kind not in LAYERS_BY_KIND:
        kinds = ", ".join(LAYERS_BY_KIND)
        raise FlektaError(f"There is no kind of term {kind!r}. Choose from: {kinds}.")
    if kind == "phrase" and analyser.analyze(["a"]).chunks is None:
        raise FlektaError(
            f"Phrases need tags and a chunk grammar, and '{analyser.language.code}' with the back "
            f"end '{analyser.backend.name}' lacks them. Use --kind lemma."
        )


def _at_least_one(batches: Iterable[Batch]) -> Iterable[Batch]:
    """An empty batch gives the sums their columns."""
    yield from batches
    yield Batch([])


def _count(
    analyser: Analyser, words: CorpusWords, batch: Batch, kind: str, all_words: bool
) -> tuple[BatchCounts, TermCounts]:
    """The counts of a batch, and the ties of its phrases."""
    is_phrase = kind == "phrase"
    documents = analysed(analyser, batch, Depth.CHUNKS if is_phrase else Depth.ANALYSES)
    classes = words.classes(documents)
    if is_phrase:
        found = phrase_occurrences(documents, classes, analyser.language.dependents_follow)
    elif all_words:
        found = lemma_occurrences(~documents.is_punctuation)
    else:
        found = lemma_occurrences(classes >= WordClass.OTHER_CONTENT)
    counts = count_batch(documents, found, classes, words, is_phrase)
    if not is_phrase:
        return counts, counts.per_document.take(np.zeros(0, np.int32))
    return counts, count_ties(documents, found, counts.terms, classes, words)


def _regrouped(counts: TermCounts, groups: Sequence[Sequence[int]]) -> TermCounts:
    """Each old group's rows, added to each of the new groups that it belongs to."""
    offsets = offsets_of(lengths(groups))
    flat = np.array([group for own in groups for group in own], np.int32)
    copies, places = select_runs(offsets, counts.groups)
    rows = np.arange(len(counts.terms)).repeat(np.diff(copies))
    return TermCounts.summed([counts.take(rows)._replace(groups=flat[places])])


def renamed(corpus: CountedCorpus, new_names: Sequence[str | None]) -> CountedCorpus:
    """Groups that get the same name become one, and those that get `None` are dropped."""
    names = sorted({name for name in new_names if name is not None}, key=group_order)
    numbers = {name: [number] for number, name in enumerate(names)}
    groups = [[] if name is None else numbers[name] for name in new_names]
    by_group = [_regrouped(part, groups) for part in corpus.by_group]
    return replace(corpus, by_group=by_group, group_names=names)
