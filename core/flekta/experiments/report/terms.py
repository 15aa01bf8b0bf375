"""Key terms as a page, with a bar for each."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from flekta.experiments.report.parts import Page, ReportTable

if TYPE_CHECKING:
    from flekta.phrases.listing import Term, TermOptions

_MOST_TABLES, _MOST_ROWS = 200, 500
_SCORES = {
    "corpus": "The score is high for a term that is in many documents and recurs within them.",
    "group": "The score is the log-likelihood against all the other documents; above 10.83, "
    "p < 0.001. Each step of the log ratio is twice as frequent.",
    "document": "The score is TF-IDF.",
}


def terms_page(terms: Iterable[Term], options: TermOptions, by: str | None, corpus: str) -> Page:
    scope = "document" if options.per_document else "group" if by else "corpus"
    groups = [list(own) for _, own in groupby(terms, lambda term: term.group)]
    facts = [f"Corpus: {corpus}.", f"Bars show the {options.order}.", _SCORES[scope]]
    if len(groups) > _MOST_TABLES or any(len(own) > _MOST_ROWS for own in groups):
        facts.append(f"A page holds at most {_MOST_TABLES} lists of {_MOST_ROWS} terms.")
    tables = [
        _table(number, own[:_MOST_ROWS], options.order)
        for number, own in enumerate(groups[:_MOST_TABLES], 1)
    ]
    title = f"Key {options.kind}s" + (f" by {by}" if by else "")
    return Page(title, facts, [], tables)


def _table(number: int, terms: Sequence[Term], order: str) -> ReportTable:
    header = ["Term", "Count", "Documents", "Score"]
    rows = [[own.term, f"{own.count:,}", f"{own.documents:,}", f"{own.score:.1f}"] for own in terms]
    if terms[0].log_ratio is not None:
        header.append("Log ratio")
        for row, term in zip(rows, terms, strict=True):
            row.append(f"{term.log_ratio:.1f}")
    values = [getattr(term, order) for term in terms]
    bars = [value / (max(values) or 1) for value in values]
    title = terms[0].group or "The whole corpus"
    return ReportTable(f"terms-{number}", title, header, rows, range(1, len(header)), bars=bars)
