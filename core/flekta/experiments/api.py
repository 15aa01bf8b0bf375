"""`flekta.compare`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from flekta.analysis.loading import load
from flekta.categorisation.labels import Labelling
from flekta.errors import FlektaError
from flekta.experiments.report import html
from flekta.experiments.report.records import cell_records
from flekta.experiments.report.study import study_page
from flekta.experiments.study.file import load_study
from flekta.experiments.study.running import run_study
from flekta.runtime.storage import atomic_output, check_output
from flekta.text.batch import Batch, Metadata, batches_of, checked_texts

if TYPE_CHECKING:
    import polars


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
) -> polars.DataFrame:
    """Run a study as `flekta compare` does. The frame has a row per set-up, the best first.

    `study` is a shipped study's name, a TOML file, or a dict like one. `test` is a pair of texts
    and labels; `groups` and `dates` have a value per text. `report` names an HTML file to write.
    """
    import polars

    given = {"groups": groups, "dates": dates}
    columns = {name: list(values) for name, values in given.items() if values is not None}
    plan = load_study(study).split_by(*(name if name in columns else None for name in given))
    if report:
        check_output(Path(report))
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
    return polars.from_dicts(cell_records(results), schema_overrides=types)


def _batches(texts: Iterable[str], y: Any, columns: Mapping[str, list[Any]]) -> Iterator[Batch]:
    texts, labels = checked_texts(texts), Labelling.of(y)[1]
    for name, values in {"labels": labels, **columns}.items():
        if len(values) != len(texts) or not texts:
            raise FlektaError(
                f"Got {len(texts)} texts and {len(values)} {name}. Give one for each."
            )
    last = 0
    for batch in batches_of(texts):
        first, last = last, last + len(batch.texts)
        cells = {name: values[first:last] for name, values in columns.items()}
        ids = list(map(str, range(first, last)))
        yield replace(batch, metadata=Metadata(ids, labels[first:last], cells))
