"""`flekta classify`."""

from __future__ import annotations

from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from flekta.cli import console
from flekta.cli.options import (
    Jobs,
    ModelFile,
    MovedBackend,
    Output,
    Scheduler,
    analyser_files,
    output_format,
)
from flekta.cli.reading import Inputs, with_reading
from flekta.datasets import ReadOptions
from flekta.errors import FlektaError

if TYPE_CHECKING:
    from flekta.categorisation.model import Model
    from flekta.datasets.workbook_copy import TablePlace


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    XLSX = "xlsx"
    JSONL = "jsonl"


@with_reading
def classify(
    model_file: ModelFile,
    inputs: Inputs = None,
    *,
    to: Annotated[
        Format | None, typer.Option(help="By default, the extension of -o, or else a table.")
    ] = None,
    output: Output = None,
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
    backend: MovedBackend = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    reading: ReadOptions,
) -> None:
    """Label documents with a trained model.

    Example: flekta classify news.flekta --text "Sparta porazila Slavii 2:1."
    """
    from flekta.categorisation.model_file import load_model
    from flekta.categorisation.results import PredictionOptions, predict
    from flekta.cli.prediction_writers import RESULT_KIND, ResultFormat
    from flekta.datasets import read
    from flekta.runtime.output import open_output
    from flekta.runtime.parallel import ordered_map

    form = output_format(to, output, Format.TABLE)
    model = load_model(model_file, backend)
    options = PredictionOptions(min_confidence, top or 0, explain, least_sure)
    batches = read(
        inputs,
        model.analyser.language,
        reading,
        model_columns=model.text_columns,
        model_label=model.label_column,
    )
    protected = [model_file, *(inputs or ()), *analyser_files(backend)]
    with open_output(output, protected, RESULT_KIND) as file:
        if form is Format.XLSX and file.isatty():
            raise FlektaError("A workbook is not for a terminal. Name a file with -o.")
        is_copy = form is Format.XLSX and not least_sure
        workbook = _own_workbook(inputs or [], model, reading) if is_copy else None
        result_format = ResultFormat(form, options, model.labels, model.multilabel, workbook)
        results = ordered_map(partial(predict, model, options), batches, jobs, scheduler)
        if least_sure or not file.isatty():
            results = console.tracked(results, "Classifying", lambda result: len(result[1]))
        if least_sure:
            from flekta.categorisation.least_sure import least_sure as most_doubtful

            results = iter(most_doubtful(results, least_sure))
        with result_format.writer(file) as write:
            for batch, predictions in results:
                write(batch, predictions)


def _own_workbook(inputs: list[Path], model: Model, reading: ReadOptions) -> TablePlace | None:
    """Where the table is, if the only input is a workbook that the output can be a copy of."""
    if len(inputs) != 1 or reading.texts or not inputs[0].is_file():
        return None
    from flekta.datasets.options import ReadRequest
    from flekta.datasets.workbook_copy import find_table

    request = ReadRequest(
        reading,
        model.analyser.language.files,
        model_columns=model.text_columns,
        model_label=model.label_column,
    )
    return find_table(inputs[0], request)
