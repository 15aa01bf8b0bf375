"""`flekta audit`."""

from __future__ import annotations

from typing import Annotated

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
from flekta.cli.reading import Inputs, with_reading
from flekta.cli.records import RecordFormat
from flekta.datasets import ReadOptions
from flekta.errors import FlektaError

_MOST_PAIRS_SHOWN = 10


@with_reading
def audit(
    corpus: Inputs = None,
    *,
    lang: Lang,
    output: Output = None,
    to: Annotated[
        RecordFormat | None, typer.Option(help="By default, the extension of -o, or else a table.")
    ] = None,
    group_column: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Documents that share a value here do not vouch for each other."
        ),
    ] = None,
    backend: BackendName = None,
    dictionary: Dictionary = None,
    jobs: Jobs = None,
    reading: ReadOptions,
) -> None:
    """List the documents whose labels are likely to be wrong.

    It also finds copies with different labels, and labels that the texts do not tell apart.

    Example: flekta audit news.csv --lang cs -o suspects.xlsx
    """
    from flekta.analysis.loading import load
    from flekta.categorisation.auditing.findings import audit_corpus
    from flekta.categorisation.training.corpus import TrainingCorpus
    from flekta.cli.audit_writers import AUDIT_KIND, write_findings
    from flekta.datasets import read
    from flekta.datasets.writers.spreadsheets import check_is_new
    from flekta.runtime.output import open_output

    form = output_format(to, output, RecordFormat.TABLE)
    if form in (RecordFormat.CSV, RecordFormat.XLSX):
        check_is_new(output)
    inputs = [*(corpus or ()), *analyser_files(backend, dictionary)]
    analyser = load(lang, backend, dictionary)
    with open_output(output, inputs, AUDIT_KIND) as file:
        if form is RecordFormat.XLSX and file.isatty():
            raise FlektaError("A workbook is not for a terminal. Name a file with -o.")
        batches = read(corpus, analyser.language, reading, labelled=True, keep_unlabelled=True)
        documents = TrainingCorpus.read(batches, group_column)
        ids = [id_ for batch in documents.batches for id_ in batch.metadata.ids or ()]
        with console.progress("Auditing"):
            findings = audit_corpus(analyser, documents, ids, jobs)
        write_findings(file, form, findings, documents)

    if documents.unlabelled.total:
        console.say(f"Texts without a label, left out: {documents.unlabelled.total:,}.")
    console.say(f"Suspect labels: {len(findings.audit):,} of {len(ids):,}, the worst first.")
    for first, second, share in findings.audit.confused_labels[:_MOST_PAIRS_SHOWN]:
        console.say(
            f"The texts hardly tell {first!r} from {second!r}: "
            f"{share:.0%} of either's documents look more like the other."
        )
