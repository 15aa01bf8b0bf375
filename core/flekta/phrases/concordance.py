"""The places where a query matches, each with the text around it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from flekta.errors import FlektaError
from flekta.phrases.query import Query
from flekta.phrases.reuse import analysed
from flekta.runtime.parallel import ordered_map
from flekta.text.batch import Batch

CONTEXT = 60  # Characters on each side.


class Match(NamedTuple):
    """`left + match + right` is a piece of the text, and `text[start:end]` is `match`."""

    id: str
    left: str
    match: str
    right: str
    start: int
    end: int


def concordance(
    query: Query, batches: Iterable[Batch], context: int = CONTEXT, jobs: int | None = None
) -> Iterator[list[Match]]:
    """Each batch's matches, in the order of the text."""
    if context < 0:
        raise FlektaError(f"context must be 0 or more characters, not {context}.")
    return ordered_map(partial(_matches, query, context), batches, jobs)


def _matches(query: Query, context: int, batch: Batch) -> list[Match]:
    documents = analysed(query.analyser, batch, query.depth)
    firsts = query.starts(documents)
    owners = documents.token_offsets.searchsorted(firsts, "right") - 1
    starts, ends = documents.starts[firsts], documents.ends[firsts + len(query) - 1]
    ids = batch.metadata.ids or ()
    matches = []
    for owner, start, end in zip(owners.tolist(), starts.tolist(), ends.tolist(), strict=True):
        text = documents.texts[owner]
        left, right = text[max(start - context, 0) : start], text[end : end + context]
        matches.append(Match(ids[owner], left, text[start:end], right, start, end))
    return matches
