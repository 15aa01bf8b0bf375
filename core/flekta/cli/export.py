"""`flekta export`."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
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
from flekta.datasets import ReadOptions
from flekta.errors import FlektaError


class MatrixFormat(StrEnum):
    ARFF = "arff"
    SVMLIGHT = "svmlight"


@with_reading
def export(
    corpus: Inputs = None,
    *,
    lang: Lang,
    to: Annotated[
        MatrixFormat | None, typer.Option(help="By default, the extension of -o, or else ARFF.")
    ] = None,
    output: Output = None,
    features: Annotated[str, typer.Option(metavar="SPEC", help="As in train.")] = "lemma+prefix5",
    select: Annotated[str | None, typer.Option(metavar="METRIC:K", help="As in train.")] = None,
    weights: Annotated[str, typer.Option(metavar="NAME", help="As in train.")] = "tfidf",
    test: Annotated[
        Path | None,
        typer.Option(metavar="CORPUS", help="More documents, which have no say in the features."),
    ] = None,
    test_output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where to write those of --test.")
    ] = None,
    backend: BackendName = None,
    dictionary: Dictionary = None,
    jobs: Jobs = None,
    reading: ReadOptions,
) -> None:
    """Write a labelled corpus's feature matrix for Weka, LIBSVM or another tool.

    Example: flekta export news.csv --lang cs --select ig:500 -o news.arff
    """
    from flekta.analysis.loading import load
    from flekta.categorisation.export.matrices import matrices_of
    from flekta.categorisation.export.matrix_files import MATRIX_FILE, WRITERS
    from flekta.categorisation.settings import Settings
    from flekta.datasets import read
    from flekta.runtime.output import check_output, open_output

    form = output_format(to, output, MatrixFormat.ARFF)
    if bool(test) != bool(test_output) or _same_file(output, test_output):
        raise FlektaError("--test needs a file of its own to be written to: --test-output FILE.")
    inputs = [*(corpus or ()), test, *analyser_files(backend, dictionary)]
    for named in filter(None, (output, test_output)):
        check_output(named, inputs, MATRIX_FILE)
    settings, analyser = Settings(features, select, weights), load(lang, backend, dictionary)
    sources = [corpus, [test]] if test else [corpus]
    corpora = [read(source, analyser.language, reading, labelled=True) for source in sources]
    names, matrices = matrices_of(analyser, corpora, settings, jobs)
    for path, (rows, targets) in zip((output, test_output), matrices, strict=False):
        with open_output(path, inputs) as file:
            WRITERS[form](file, rows, targets, names)
        console.say(f"Wrote {len(rows):,} documents with {rows.width:,} features.")
    if form is MatrixFormat.SVMLIGHT:
        console.say("Labels: " + ", ".join(f"{n} = {x}" for n, x in enumerate(targets.labels, 1)))


def _same_file(one: Path | None, other: Path | None) -> bool:
    return one is not None and other is not None and one.resolve() == other.resolve()
