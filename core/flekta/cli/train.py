"""`flekta train`."""

from __future__ import annotations

import shlex
import unicodedata
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from flekta.cli import console
from flekta.cli.options import BackendName, Dictionary, Jobs, Lang, analyser_files
from flekta.cli.pages import print_json
from flekta.cli.reading import Inputs, as_arguments, with_reading
from flekta.datasets import ReadOptions
from flekta.errors import FlektaError

_METHOD = "Choosing the method"
_FIRST_TO_LABEL, _TO_LABEL = 50, Path("to-label.xlsx")


@with_reading
def train(
    corpus: Inputs = None,
    *,
    lang: Lang,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="MODEL", help="The model file to write.")
    ],
    label: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME[=WORDS]",
            help="A label to learn from its name, or from words that describe it. Repeat it for "
            "each label. The corpus then needs no labelled row.",
            show_default=False,
        ),
    ] = None,
    ignore_unlabelled: Annotated[
        bool,
        typer.Option(
            "--ignore-unlabelled",
            help="Learn nothing from rows without a label, so that their words stay out of the "
            "model.",
        ),
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
    features: Annotated[
        str,
        typer.Option(
            metavar="SPEC",
            help="auto, or views joined by +: word, lemma, stem, prefix4 to prefix7, chunk, "
            "bigram, lemma-bigram, lead, edges, chars, tags, style, stem-stemtag, stem-wordtag, "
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

    The corpus is a table with texts and labels, or a folder per label. With few labels, or none
    but those of --label, it also learns from the rows that have no label.

    Example: flekta train news.csv --lang cs -o news.flekta
    """
    from flekta.analysis.loading import load
    from flekta.categorisation.ensemble.auto import views_of
    from flekta.categorisation.model_file import KIND, save_model
    from flekta.categorisation.settings import Settings
    from flekta.categorisation.training import training
    from flekta.categorisation.training.corpus import TrainingCorpus, UnlabelledSample
    from flekta.cli import train_report
    from flekta.datasets import read
    from flekta.datasets.writers.spreadsheets import free_path
    from flekta.runtime.archive import archive_kind
    from flekta.runtime.output import check_output

    settings = Settings(features, select, weights, learner)
    descriptions = _descriptions(label or [])
    inputs = [*(corpus or ()), *analyser_files(backend, dictionary)]
    check_output(output, inputs, archive_kind(KIND))
    analyser = load(lang, backend, dictionary)
    views_of(settings, analyser)  # A misspelt view should not wait for the corpus to be read.
    with console.progress("Training") as advance:
        batches = read(
            corpus,
            analyser.language,
            reading,
            labelled=True,
            keep_unlabelled=True,
            labels_optional=bool(descriptions),
        )
        documents = TrainingCorpus.read(batches, group_column, descriptions)
        if ignore_unlabelled and documents.unlabelled.total:
            console.say(f"Texts without a label, left out: {documents.unlabelled.total:,}.")
            documents = replace(documents, unlabelled=UnlabelledSample())
        model = training.train(analyser, documents, settings, jobs, advance)
    save_model(model, output)

    if documents.unlabelled.total:
        console.say(train_report.unlabelled_message(model, documents))
    console.say(f"Learnt {len(model.labels):,} labels. Wrote {output}.")
    summaries = train_report.summarise_labels(model, documents, jobs)
    if as_json:
        print_json(train_report.report_data(model, summaries))
        return
    classify = ["flekta", "classify", str(output), *map(str, corpus or ()), *as_arguments(reading)]
    classify += ["--least-sure", str(_FIRST_TO_LABEL), "-o", str(free_path(_TO_LABEL))]
    train_report.print_report(model, summaries, shlex.join(classify))


def _descriptions(options: list[str]) -> dict[str, str]:
    """By label, from each `--label NAME[=WORDS]`. The words of a repeated name add up."""
    from flekta.categorisation.training.corpus import words_in_name

    parts: dict[str, list[str]] = {}
    for option in options:
        name, _, words = map(str.strip, unicodedata.normalize("NFC", option).partition("="))
        if not name:
            raise FlektaError(f"--label {option!r} has no name. Write --label NAME or NAME=WORDS.")
        parts.setdefault(name, []).append(words or words_in_name(name))
    if len(parts) == 1 and "=" not in options[0] and "," in options[0]:
        raise FlektaError(f"--label {options[0]!r} is one label. Repeat --label for each.")
    return {name: ", ".join(words) for name, words in sorted(parts.items())}
