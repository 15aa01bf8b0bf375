"""`flekta compare`."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from flekta.cli import console
from flekta.cli.options import BackendName, Dictionary, Jobs, Lang, Scheduler, analyser_files
from flekta.cli.pages import AsJson, Report, corpus_name, print_json, print_page, write_report
from flekta.cli.reading import Inputs, as_arguments, with_reading
from flekta.datasets import ReadOptions

if TYPE_CHECKING:
    from flekta.experiments.study.setups import Setup

_PROTOCOL = "Testing otherwise than by stratified folds"


def _show_study(name: str | None) -> None:
    if name:
        from flekta.experiments.study.file import study_path

        print(study_path(name).read_text("utf-8"), end="")
        raise typer.Exit


@with_reading
def compare(
    corpus: Inputs = None,
    *,
    lang: Lang,
    study: Annotated[
        str,
        typer.Option(
            metavar="NAME|FILE", help="quick, czech-chunks, turkish-stems or a TOML file."
        ),
    ] = "quick",
    show_study: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Only print a study's file, to copy and edit.",
            callback=_show_study,
            is_eager=True,
        ),
    ] = None,
    test: Annotated[
        Path | None,
        typer.Option(metavar="CORPUS", help="Test on these documents.", rich_help_panel=_PROTOCOL),
    ] = None,
    group_column: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Keep in one fold the documents that share a value here, such as one novel's.",
            rich_help_panel=_PROTOCOL,
        ),
    ] = None,
    date_column: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Test on the newest fifth.", rich_help_panel=_PROTOCOL),
    ] = None,
    as_json: AsJson = False,
    report: Report = None,
    export: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Also write CSV, LaTeX, SVG and the predictions."),
    ] = None,
    backend: BackendName = None,
    dictionary: Dictionary = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    reading: ReadOptions,
) -> None:
    """Find which features and learner work best on a corpus, and whether the gaps are real.

    Example: flekta compare news.csv --lang cs --report news.html
    """
    from flekta.analysis.loading import load
    from flekta.datasets import read
    from flekta.experiments.report import export as exporting
    from flekta.experiments.report.html import REPORT
    from flekta.experiments.report.records import study_data
    from flekta.experiments.report.study import study_page
    from flekta.experiments.study.file import load_study, study_path
    from flekta.experiments.study.outcomes import rank_setups
    from flekta.experiments.study.running import run_study
    from flekta.runtime.output import check_output

    plan = load_study(study).split_by(group_column, date_column)
    inputs = [*(corpus or ()), test, study_path(study), *analyser_files(backend, dictionary)]
    if export:
        exporting.check_folder(export, inputs)
    if report and (report.parent != export or report.parent.exists()):
        check_output(report, inputs, REPORT)
    analyser = load(lang, backend, dictionary)
    train = read(corpus, analyser.language, reading, labelled=True)
    held = read(test, analyser.language, reading, labelled=True) if test else None
    results = run_study(
        plan, analyser, train, held, jobs=jobs, scheduler=scheduler, progress=console.progress
    )
    best = rank_setups(results.outcomes)[0].setup
    options: dict[str, object] = {
        "--lang": lang,
        "--backend": best.backend or backend,
        "--dictionary": dictionary,
        "--group-column": plan.protocol.group_column,
    }
    command = _train_command(corpus or [], options, best, reading)
    page = study_page(results, command, corpus_name(corpus))
    if export:
        exporting.export(results, page, export)
        console.say(f"Exported to {export}.")
    if report:
        write_report(page, report)
    if as_json:
        print_json({**study_data(results), "command": command})
    else:
        print_page(page, skipped=("labels", "confusion", "time"))


def _train_command(
    corpus: list[Path], options: dict[str, object], best: Setup, reading: ReadOptions
) -> str:
    options = options | {"--features": best.features, "--select": best.select}
    options |= {"--weights": best.weights, "--learner": best.learner}
    given = []
    for option, value in options.items():
        if value:
            given += [option, str(value)]
    paths = [_as_argument(str(path)) for path in corpus]
    words = ["flekta", "train", *paths, *given, *as_arguments(reading), "-o", "best.flekta"]
    return shlex.join(words)


def _as_argument(name: str) -> str:
    """A file's name that begins with a dash would pass for an option. A dash alone is stdin."""
    looks_like_an_option = name.startswith("-") and name != "-"
    return f"./{name}" if looks_like_an_option else name
