"""`flekta train`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from flekta.cli import console
from flekta.cli.inspect import print_expectation, print_views
from flekta.cli.options import BackendName, Dictionary, Jobs, Lang, analyser_files
from flekta.cli.reading import Inputs, with_reading
from flekta.datasets import ReadOptions

if TYPE_CHECKING:
    from flekta.categorisation.model import Model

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
            help="blend, svm, nb, bernoulli, logistic, tree, 1nn or 25nn. "
            "Default: blend for auto, and svm for other features.",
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
    from flekta.categorisation.corpus import TrainingCorpus
    from flekta.categorisation.ensemble.auto import views_of
    from flekta.categorisation.model_file import KIND, save_model
    from flekta.categorisation.settings import Settings
    from flekta.datasets import read
    from flekta.runtime.archive import archive_kind
    from flekta.runtime.output import check_output

    settings = Settings(features, select, weights, learner)
    inputs = [*(corpus or ()), *analyser_files(backend, dictionary)]
    check_output(output, inputs, archive_kind(KIND))
    analyser = load(lang, backend, dictionary)
    views_of(settings, analyser)  # A misspelt view should not wait for the corpus to be read.
    with console.progress("Training") as advance:
        batches = read(corpus, analyser.language, reading, labelled=True)
        documents = TrainingCorpus.read(batches, group_column)
        model = training.train(analyser, documents, settings, jobs, advance)
    save_model(model, output)
    console.say(f"Learnt {len(model.labels):,} labels. Wrote {output}.")
    _print_method(model)
    print_expectation(model)


def _print_method(model: Model) -> None:
    settings = model.settings
    if settings.blends:
        print_views(model)
        return
    views = ", ".join(view.removesuffix(":bare") for view in model.classifier.views)
    print(console.printable(f"Trained one learner, {settings.learner_name}, on {views}."))
    if settings.uses_auto_views and settings.needs_counts and model.analyser.language.vectors:
        print("Naive Bayes cannot use word vectors, so the view meaning was left out.")
