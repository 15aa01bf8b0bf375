"""`flekta evaluate`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from flekta.cli import console
from flekta.cli.options import Jobs, ModelFile, MovedBackend
from flekta.cli.pages import AsJson, Report, print_json, print_page, write_report
from flekta.cli.reading import Inputs, with_reading
from flekta.datasets import ReadOptions


@with_reading
def evaluate(
    model_file: ModelFile,
    corpus: Inputs = None,
    *,
    against: Annotated[
        Path | None, typer.Option(metavar="MODEL", help="An older model: is the new one better?")
    ] = None,
    as_json: AsJson = False,
    report: Report = None,
    backend: MovedBackend = None,
    jobs: Jobs = None,
    reading: ReadOptions,
) -> None:
    """Measure a model on labelled documents that it was not trained on.

    Example: flekta evaluate news.flekta held-out.csv
    """
    from flekta.categorisation.model_file import load_model
    from flekta.datasets import read
    from flekta.experiments import evaluation
    from flekta.experiments.report.evaluation import evaluation_data, evaluation_page
    from flekta.storage import check_output

    if report:
        check_output(report, [model_file, against, *(corpus or ())])
    model = load_model(model_file, backend)
    models = [model, load_model(against)] if against else [model]
    habits = model.analyser.language.files
    batches = read(corpus, habits, reading, labelled=True, model_columns=model.text_columns)
    batches = console.tracked(batches, "Classifying", lambda batch: len(batch.texts))
    new, *others = evaluation.evaluate(models, batches, jobs)
    old = others[0] if against else None
    page = evaluation_page(new, old, f"Evaluation of {model_file.name}")
    if report:
        write_report(page, report)
    if as_json:
        print_json(evaluation_data(new, old))
    else:
        print_page(page)
