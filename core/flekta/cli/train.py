"""`flekta train`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from flekta.cli import console
from flekta.cli.inspect import print_expectation, print_views
from flekta.cli.options import BackendName, Dictionary, Jobs, Lang, analyser_files
from flekta.cli.reading import Inputs, with_reading
from flekta.datasets import ReadOptions

_METHOD = "Choosing the method"


@with_reading
def train(
    corpus: Inputs = None,
    *,
    lang: Lang,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="MODEL", help="The model file to write.")
    ],
    features: Annotated[
        str,
        typer.Option(
            metavar="SPEC",
            help="auto, or views joined by +: word, lemma, stem, prefix4 to prefix7, chunk, "
            "bigram, lemma-bigram, lead, chars, tags, style, stem-stemtag, stem-wordtag, "
            "prefix5-stemtag, prefix5-wordtag, meaning, embedding.",
            rich_help_panel=_METHOD,
        ),
    ] = "auto",
    select: Annotated[
        str | None,
        typer.Option(
            metavar="METRIC:K",
            help="Keep the K best terms by chi, ig, f1, pr, mi, odds, bns or tf.",
            rich_help_panel=_METHOD,
        ),
    ] = None,
    weights: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="tfidf, tfidf-raw, counts, presence, or metric (the value that --select gave).",
            rich_help_panel=_METHOD,
        ),
    ] = "tfidf",
    learner: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="svm, nb, bernoulli, logistic, tree, 1nn or 25nn. "
            "Default: a blend of learners for auto, and svm for other features.",
            rich_help_panel=_METHOD,
        ),
    ] = None,
    group_column: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Hold out together the documents that share a value here, such as one novel's.",
        ),
    ] = None,
    backend: BackendName = None,
    dictionary: Dictionary = None,
    jobs: Jobs = None,
    reading: ReadOptions,
) -> None:
    """Learn to label documents, and say how accurately.

    The corpus is a table with texts and labels, or a folder per label.

    Example: flekta train news.csv --lang cs -o news.flekta
    """
    from flekta.analysis.loading import load
    from flekta.categorisation import training
    from flekta.categorisation.model_file import save_model
    from flekta.categorisation.settings import Settings
    from flekta.datasets import read
    from flekta.runtime.storage import check_output

    settings = Settings(features, select, weights, learner)
    check_output(output, [*(corpus or ()), *analyser_files(backend, dictionary)])
    analyser = load(lang, backend, dictionary)
    batches = read(corpus, analyser.language.files, reading, labelled=True)
    with console.progress("Training") as advance:
        model = training.train(analyser, batches, settings, jobs, group_column, advance)
    save_model(model, output)
    console.say(f"Learnt {len(model.labels):,} labels. Wrote {output}.")
    print_views(model)
    print_expectation(model)
