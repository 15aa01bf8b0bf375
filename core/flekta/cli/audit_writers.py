"""The formats that `audit` writes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import BinaryIO

from flekta.categorisation.auditing.findings import Findings, Suspect
from flekta.categorisation.training.corpus import TrainingCorpus
from flekta.cli.records import RecordFormat, write_records
from flekta.datasets.batching import stacked
from flekta.datasets.writers.spreadsheets import CsvSink, Header, RowSink, workbook_sink
from flekta.formats.terminal import AlignedColumns
from flekta.runtime.output import OutputKind
from flekta.text.batch import column_key, labels_as_cell

AUDIT_KIND = OutputKind("a result of flekta audit", rb">suggested_label</|\A[^\n]*suggested_label")
_ADDED = ["suggested_label", "reason", "words"]
_DECIMALS = 4


def write_findings(
    file: BinaryIO, form: RecordFormat, findings: Findings, corpus: TrainingCorpus
) -> None:
    suspects = findings.audit.suspects
    if form is RecordFormat.JSONL:
        write_records(form, file, Suspect._fields, map(_rounded, suspects))
    elif form is RecordFormat.TABLE:
        file.write(_table(suspects).encode(errors="backslashreplace"))
    elif form is RecordFormat.CSV:
        _write_rows(CsvSink(file), findings, corpus)
    else:
        with workbook_sink(file, corpus.targets.labels) as sink:
            _write_rows(sink, findings, corpus)


def _rounded(suspect: Suspect) -> Suspect:
    return suspect._replace(probability=round(suspect.probability, _DECIMALS))


def _table(suspects: Sequence[Suspect]) -> str:
    if not suspects:
        return ""
    rows = [(s.id, _cell(s.label), *_added_cells(s), " ".join(s.text.split())) for s in suspects]
    columns = zip(["id", "label", *_ADDED, "text"], zip(*rows, strict=True), strict=True)
    return AlignedColumns().lines(dict(columns))


def _write_rows(sink: RowSink, findings: Findings, corpus: TrainingCorpus) -> None:
    """The suspects' own rows, so that `train` can read the file once it is corrected."""
    tables = [batch.as_table() for batch in corpus.batches]
    table = stacked(tables, [len(batch.texts) for batch in corpus.batches])
    # What an earlier audit added is out of date.
    own = [name for name in table if "suggested_label" not in table or name not in _ADDED]
    taken = set(map(column_key, own))
    added = [f"audit_{name}" if column_key(name) in taken else name for name in _ADDED]
    sink.start(Header(own, added, corpus.label_column or "label"))
    for document, suspect in zip(findings.documents, findings.audit, strict=True):
        sink.write([table[name][document] for name in own], _added_cells(suspect))


def _added_cells(suspect: Suspect) -> list[str]:
    return [_cell(suspect.suggested_label), suspect.reason, ", ".join(suspect.words)]


def _cell(labels: str | list[str]) -> str:
    return labels if isinstance(labels, str) else labels_as_cell(labels)
