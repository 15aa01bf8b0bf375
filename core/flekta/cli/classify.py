"""`flekta classify`."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO

import typer

from flekta.cli import console
from flekta.cli.jobs import (
    MapBatches,
    OutputOrFolder,
    StreamingJob,
    is_folder,
    output_file,
    run_job,
)
from flekta.cli.options import (
    Jobs,
    ModelFile,
    MovedBackend,
    Scheduler,
    analyser_files,
    output_format,
)
from flekta.cli.reading import Inputs, with_reading
from flekta.cli.records import RecordFormat
from flekta.datasets import ReadOptions
from flekta.errors import FlektaError

if TYPE_CHECKING:
    from flekta.categorisation.model import Model
    from flekta.categorisation.prediction.drift import DriftSums
    from flekta.categorisation.prediction.results import Prediction
    from flekta.cli.prediction_writers import ResultFormat
    from flekta.datasets.writers.workbook_copy import TablePlace
    from flekta.text.batch import Batch


@with_reading
def classify(
    model_file: ModelFile,
    inputs: Inputs = None,
    *,
    to: Annotated[
        RecordFormat | None, typer.Option(help="By default, the extension of -o, or else a table.")
    ] = None,
    output: OutputOrFolder = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show the words that led to each label.")
    ] = False,
    top: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Also list the N likeliest labels.")
    ] = None,
    min_confidence: Annotated[
        float,
        typer.Option(
            metavar="P",
            min=0,
            max=1,
            help="Leave less confident documents unlabelled, such as 0.8.",
            show_default=False,
        ),
    ] = 0,
    least_sure: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, help="Give only the N most doubtful documents, to label by hand."
        ),
    ] = None,
    summary: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Write as JSON how the input compares with the training documents."
        ),
    ] = None,
    backend: MovedBackend = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    reading: ReadOptions,
) -> None:
    """Label documents with a trained model.

    Example: flekta classify news.flekta --text "Sparta porazila Slavii 2:1."
    """
    from flekta.categorisation.model_file import load_model
    from flekta.categorisation.prediction.results import PredictionOptions
    from flekta.cli.prediction_writers import RESULT_KIND, ResultFormat
    from flekta.datasets import read
    from flekta.datasets.writers.spreadsheets import check_is_new

    form = output_format(to, output_file(output), RecordFormat.TABLE)
    if least_sure and is_folder(output):
        raise FlektaError("--least-sure picks from all inputs together. Name one file with -o.")
    if least_sure and form in (RecordFormat.CSV, RecordFormat.XLSX):
        check_is_new(output_file(output))
    if summary and is_folder(output):
        raise FlektaError("--summary describes all inputs together. Name one file with -o.")
    if summary:
        _check_summary(summary, output_file(output), [model_file, *(inputs or ())])
    model = load_model(model_file, backend)
    options = PredictionOptions(min_confidence, top or 0, explain, least_sure)
    is_copy = form is RecordFormat.XLSX and not least_sure and not is_folder(output)
    workbook = _own_workbook(inputs or [], model, reading) if is_copy else None
    result_format = ResultFormat(form, options, model.labels, model.multilabel, workbook)
    job = StreamingJob(
        description="Classifying",
        reading=reading,
        read=partial(
            read,
            language=model.analyser.language,
            model_columns=model.text_columns,
            model_label=model.label_column,
        ),
        write=partial(_write, model, result_format),
        extension="txt" if form is RecordFormat.TABLE else form,
        kind=RESULT_KIND,
        settings=(model.analyser.identity, form, options),
        model_file=model_file,
        protected=analyser_files(backend),
    )
    _report_drift(model, run_job(job, inputs, output, jobs, scheduler), summary)


def _write(
    model: Model,
    result_format: ResultFormat,
    batches: Iterable[Batch],
    file: BinaryIO,
    map_batches: MapBatches,
) -> DriftSums:
    from flekta.categorisation.prediction.drift import DriftMonitor
    from flekta.categorisation.prediction.results import predict

    if result_format.name == RecordFormat.XLSX and file.isatty():
        raise FlektaError("A workbook is not for a terminal. Name a file with -o.")
    options, monitor = result_format.options, DriftMonitor(model)

    def monitored() -> Iterator[tuple[Batch, list[Prediction]]]:
        for batch, predictions, arrays in map_batches(partial(predict, model, options), batches):
            monitor.add(arrays)
            yield batch, predictions

    results: Iterable[tuple[Batch, list[Prediction]]] = monitored()
    if options.least_sure:
        from flekta.categorisation.prediction.least_sure import least_sure

        results = least_sure(results, options.least_sure)
    with result_format.writer(file) as write:
        for batch, predictions in results:
            write(batch, predictions)
    return monitor.sums()


def _check_summary(path: Path, output: Path | None, inputs: list[Path]) -> None:
    from flekta.runtime.output import OutputKind, check_output

    if output and output.resolve() == path.resolve():
        raise FlektaError(f"-o and --summary both name {path}. Give each a file of its own.")
    kind = OutputKind("a summary of flekta classify", rb'\A\{\s*"documents": \d+,\s*"drifted"')
    check_output(path, inputs, kind)


def _report_drift(model: Model, sums: list[DriftSums], path: Path | None) -> None:
    from flekta.categorisation.prediction.drift import DriftMonitor, drift_line
    from flekta.runtime.output import open_output

    figures = DriftMonitor(model).summary(sums)
    if line := drift_line(figures):
        console.say(line)
    if path:
        with open_output(path) as file:
            file.write(json.dumps(figures, indent=1).encode() + b"\n")


def _own_workbook(inputs: list[Path], model: Model, reading: ReadOptions) -> TablePlace | None:
    """Where the table is, if the only input is a workbook that the output can be a copy of."""
    if len(inputs) != 1 or reading.texts or not inputs[0].is_file():
        return None
    from flekta.datasets.options import ReadRequest
    from flekta.datasets.writers.workbook_copy import find_table

    request = ReadRequest(
        reading,
        model.analyser.language.files,
        model_columns=model.text_columns,
        model_label=model.label_column,
    )
    return find_table(inputs[0], request)
