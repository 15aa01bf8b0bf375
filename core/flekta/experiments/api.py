"""`flekta.compare`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from flekta.analysis.loading import load
from flekta.categorisation.estimators.labels import Labelling
from flekta.datasets.in_memory import numbered_batches
from flekta.errors import FlektaError
from flekta.experiments.report import html
from flekta.experiments.report.records import cell_records
from flekta.experiments.report.study import study_page
from flekta.experiments.study.file import load_study
from flekta.experiments.study.running import run_study
from flekta.runtime.output import atomic_output, check_output
from flekta.text.batch import Batch, checked_texts

if TYPE_CHECKING:
    from polars import DataFrame


def compare(
    texts: Iterable[str],
    labels: Any,
    lang: str,
    study: str | os.PathLike[str] | Mapping[str, Any] = "quick",
    *,
    test: tuple[Iterable[str], Any] | None = None,
    groups: Iterable[object] | None = None,
    dates: Iterable[object] | None = None,
    report: str | os.PathLike[str] | None = None,
    backend: str | None = None,
    dictionary: Any = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> DataFrame:
    """Find which features and learner work best on a corpus, as `flekta compare` does.

    It needs polars, which the extra `polars` installs.

    Parameters
    ----------
    texts
        The documents.
    labels
        A label, or a list of labels, for each text.
    lang
        The language's code, such as `cs`.
    study
        A shipped study's name, a TOML file, or a dict like one.
    test
        A pair of texts and labels to test on, in place of cross-validation.
    groups
        A value per text. Texts with the same value stay in one fold.
    dates
        A date per text. The newest fifth is tested on.
    report
        An HTML file to write.
    backend, dictionary
        As in `flekta.load`.
    jobs
        How many cores to use. By default, all.
    scheduler
        The address of a Dask scheduler, whose workers then run the set-ups.

    Returns
    -------
    polars.DataFrame
        A row per task and set-up, the best first.

    Examples
    --------
    >>> import polars
    >>> news = polars.read_csv("corpora/cs-sample.train.csv")
    >>> study = {"grid": [{"features": ["word", "lemma"]}], "protocol": {"folds": 3}}
    >>> cells = flekta.compare(news["text"], news["label"], lang="cs", study=study)
    >>> cells["features"].to_list()
    ['lemma', 'word']
    """
    polars = _import_polars()
    given = {"groups": groups, "dates": dates}
    columns = {name: list(values) for name, values in given.items() if values is not None}
    plan = load_study(study).split_by(*(name if name in columns else None for name in given))
    if report:
        check_output(Path(report), kind=html.REPORT)
    results = run_study(
        plan,
        load(lang, backend, dictionary),
        _batches(texts, labels, columns),
        None if test is None else _batches(*test, {}),
        jobs=jobs,
        scheduler=scheduler,
    )
    if report:
        with atomic_output(Path(report)) as file:
            file.write(html.render(study_page(results)))
    types = dict.fromkeys(("metric", "select", "backend"), polars.String) | {"size": polars.Int64}
    cells: DataFrame = polars.from_dicts(cell_records(results), schema_overrides=types)
    return cells


def _import_polars() -> Any:
    try:
        import polars
    except ImportError as error:
        raise FlektaError(
            "flekta.compare returns a polars data frame, and polars is not installed. "
            'Run: pip install "polars>=1.10"'
        ) from error
    return polars


def _batches(texts: Iterable[str], y: Any, columns: Mapping[str, list[Any]]) -> Iterator[Batch]:
    texts = checked_texts(texts)
    if not texts:
        raise FlektaError("Got 0 texts. Give some, with a label for each.")
    return numbered_batches(texts, columns, Labelling.of(y)[1])
