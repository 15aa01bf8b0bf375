"""`flekta evaluate`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from flekta.cli import console
from flekta.cli.options import Jobs, ModelFile, MovedBackend, analyser_files
from flekta.cli.pages import AsJson, Report, corpus_name, print_json, print_page, write_report
from flekta.cli.reading import Inputs, with_reading
from flekta.datasets import ReadOptions
from flekta.errors import FlektaError

if TYPE_CHECKING:
    from flekta.categorisation.model import Model
    from flekta.text.batch import Batch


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
    from flekta.experiments import evaluation
    from flekta.experiments.report.evaluation import evaluation_data, evaluation_page
    from flekta.runtime.output import check_output

    if report:
        from flekta.experiments.report.html import REPORT

        inputs = [model_file, against, *(corpus or ()), *analyser_files(backend)]
        check_output(report, inputs, REPORT)
    model = load_model(model_file, backend)
    models = [model, load_model(against)] if against else [model]
    new, *others = evaluation.evaluate(models, _readings(models, corpus, reading), jobs)
    old = others[0] if against else None
    page = evaluation_page(new, old, f"Evaluation of {model_file.name}", corpus_name(corpus))
    if report:
        write_report(page, report)
    if as_json:
        print_json(evaluation_data(new, old))
    else:
        print_page(page)


def _readings(
    models: Sequence[Model], corpus: list[Path] | None, reading: ReadOptions
) -> list[Iterable[Batch]]:
    """One, unless the models were trained on different columns and each must get its own."""
    from flekta.datasets import read

    language = models[0].analyser.language
    wanted = list(dict.fromkeys(model.text_columns for model in models if model.text_columns))
    if reading.text_columns or not wanted:
        wanted = [()]
    if len(wanted) > 1 and not all(path.is_file() or path.is_dir() for path in corpus or ()):
        raise FlektaError(
            "The models read different columns, so the corpus is read twice. Give it as a file."
        )
    readings: list[Iterable[Batch]] = []
    for columns in wanted:
        batches = read(
            corpus,
            language,
            reading,
            labelled=True,
            model_columns=columns,
            model_label=models[0].label_column,
        )
        readings.append(console.tracked(batches, "Classifying", lambda batch: len(batch.texts)))
    return readings
