"""`flekta classify`."""

from __future__ import annotations

from enum import StrEnum
from functools import partial
from typing import Annotated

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
    from flekta.categorisation import verdicts
    from flekta.categorisation.model_file import load_model
    from flekta.cli.prediction_writers import verdict_writer
    from flekta.datasets import read
    from flekta.runtime.parallel import ordered_map
    from flekta.runtime.storage import open_output

    form = output_format(to, output, Format.TABLE)
    model = load_model(model_file, backend)
    request = verdicts.Request(min_confidence, top or 0, explain, least_sure)
    batches = read(inputs, model.analyser.language.files, reading, model_columns=model.text_columns)
    with open_output(output, [model_file, *(inputs or ()), *analyser_files(backend)]) as file:
        if form is Format.XLSX and file.isatty():
            raise FlektaError("A workbook is not for a terminal. Name a file with -o.")
        results = ordered_map(partial(verdicts.predict, model, request), batches, jobs, scheduler)
        if least_sure or not file.isatty():
            results = console.tracked(results, "Classifying", lambda result: len(result[1]))
        if least_sure:
            results = verdicts.least_sure(results, least_sure)
        with verdict_writer(form, file, request, model.multilabel) as write:
            for batch, found in results:
                write(batch, found)
