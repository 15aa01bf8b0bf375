"""`flekta terms`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Annotated, BinaryIO

import typer

from flekta.cli import console
from flekta.cli.options import (
    BackendName,
    Dictionary,
    Jobs,
    Lang,
    Output,
    analyser_files,
    output_format,
)
from flekta.cli.pages import Report, corpus_name, write_report
from flekta.cli.reading import Inputs, with_reading
from flekta.cli.records import RecordFormat, write_records
from flekta.datasets import ReadOptions

_TOP_OF_CORPUS, _TOP_OF_GROUP, _TOP_OF_DOCUMENT = 100, 20, 10
_OWN_OUTPUT = b"|".join(
    (
        rb"\A(?:\xef\xbb\xbf)?(?:(?:id|group)[, ]+)?term[, ]+count[, ]+documents[, ]+score\b",
        rb'\A\{[^\n]*?"term": "[^\n]*?", "count": \d+, "documents": \d+, "score": ',
        rb"<t>term</t>.{0,80}<t>count</t>.{0,80}<t>documents</t>.{0,80}<t>score</t>",  # A workbook.
    )
)


class TermKind(StrEnum):
    LEMMA = "lemma"
    PHRASE = "phrase"


class TermOrder(StrEnum):
    SCORE = "score"
    COUNT = "count"


@with_reading
def terms(
    inputs: Inputs = None,
    *,
    lang: Lang,
    kind: Annotated[TermKind, typer.Option(help="Single words, or noun phrases.")] = TermKind.LEMMA,
    by: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN", help="Each group's key terms against the rest; dates by month."
        ),
    ] = None,
    per_document: Annotated[
        bool, typer.Option("--per-document", help="Each document's own key terms.")
    ] = False,
    top: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=0, help="How many; 0 for all. Default: 100, 20 a group, 10 a document."
        ),
    ] = None,
    sort: Annotated[
        TermOrder, typer.Option(help="Telling terms first, or common ones.")
    ] = TermOrder.SCORE,
    all_words: Annotated[
        bool, typer.Option("--all-words", help="Also count function words and numbers.")
    ] = False,
    to: Annotated[
        RecordFormat | None, typer.Option(help="By default, the extension of -o, or else a table.")
    ] = None,
    output: Output = None,
    report: Report = None,
    backend: BackendName = None,
    dictionary: Dictionary = None,
    jobs: Jobs = None,
    reading: ReadOptions,
) -> None:
    """List the words or phrases that say most about a corpus.

    Example: flekta terms news.csv --lang cs --kind phrase --by label
    """
    from flekta.analysis.loading import load
    from flekta.datasets import read
    from flekta.formats.excerpt import Excerpt
    from flekta.phrases.corpus import LAYERS_BY_KIND
    from flekta.phrases.grouping import Grouping
    from flekta.phrases.listing import Term, TermOptions, list_terms
    from flekta.runtime.output import OutputKind, check_output, open_output

    form = output_format(to, output, RecordFormat.TABLE)
    if top is None:
        top = _TOP_OF_DOCUMENT if per_document else _TOP_OF_GROUP if by else _TOP_OF_CORPUS
    options = TermOptions(kind, top or None, sort, all_words, per_document)
    sources = [*(inputs or ()), *analyser_files(backend, dictionary)]
    if report:
        from flekta.experiments.report.html import REPORT

        check_output(report, [*sources, output], REPORT)
    analyser = load(lang, backend, dictionary)
    excerpt = Excerpt(analyser.identity, LAYERS_BY_KIND[kind], jobs=jobs)
    with open_output(output, sources, OutputKind("a result of flekta terms", _OWN_OUTPUT)) as file:
        batches = read(inputs, analyser.language, reading, excerpt=excerpt)
        batches = console.tracked(batches, "Analysing", lambda batch: len(batch.texts))
        grouping = (
            None if by is None else Grouping(by, analyser.language.files, reading.label_separator)
        )
        found: Iterable[Term] = list_terms(analyser, batches, options, grouping, jobs)
        if report:
            found = list(found)
        fields = _fields(by is not None, per_document)
        rows = ([getattr(term, field) for field in fields.values()] for term in found)
        if form is RecordFormat.TABLE:
            _write_table(file, list(fields), rows)
        else:
            write_records(form, file, list(fields), rows)
    if report:
        from flekta.experiments.report.terms import terms_page

        write_report(terms_page(found, options, by, corpus_name(inputs)), report)


def _fields(is_grouped: bool, per_document: bool) -> dict[str, str]:
    """The output's columns, each with the field of a `Term` that it shows."""
    fields = {name: name for name in ("term", "count", "documents", "score")}
    if per_document:
        return {"id": "group", **fields}
    if is_grouped:
        return {"group": "group", **fields, "log_ratio": "log_ratio"}
    return fields


def _write_table(file: BinaryIO, header: list[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [header, *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    texts = header.index("term") + 1  # The columns after these are figures.
    for line in lines:
        cells = [
            *map(str.ljust, line[:texts], widths),
            *map(str.rjust, line[texts:], widths[texts:]),
        ]
        file.write(("  ".join(cells) + "\n").encode(errors="backslashreplace"))


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.2f}"
    return console.printable(" ".join(str(value).split()))
