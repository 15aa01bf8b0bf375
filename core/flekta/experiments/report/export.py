"""A study's results as a folder of files to publish from."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace

from flekta.arrays.ragged import Flags, objects
from flekta.datasets.writers.spreadsheets import csv_writer
from flekta.errors import FlektaError
from flekta.experiments.report import latex
from flekta.experiments.report.parts import Page, ReportTable
from flekta.experiments.report.records import cell_records, study_data
from flekta.experiments.report.svg import draw
from flekta.experiments.study.file import study_text
from flekta.experiments.study.outcomes import Outcome
from flekta.experiments.study.running import Results
from flekta.runtime.output import atomic_output, check_output

_RESULTS = "results.json"


def check_folder(folder: Path, inputs: Sequence[Path | None]) -> None:
    """Only an earlier export may be written over, and never a file that this study reads."""
    if folder.exists() and not folder.is_dir():
        raise FlektaError(f"{folder} is a file. Name a folder to export to.")
    present = list(folder.iterdir()) if folder.exists() else []
    if present and not all((folder / name).is_file() for name in (_RESULTS, "cells.csv")):
        raise FlektaError(f"{folder} holds other files. Export to a new or an empty folder.")
    for path in filter(Path.is_file, present):
        check_output(path, inputs)
    check_output(folder / _RESULTS if folder.exists() else folder, inputs)


def export(results: Results, page: Page, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for name, content in _files(results, page):
        with atomic_output(folder / name) as file:
            file.write(content)


def _files(results: Results, page: Page) -> Iterator[tuple[str, bytes]]:
    yield _RESULTS, json.dumps(study_data(results), indent=1).encode()
    cells = cell_records(results)
    yield "cells.csv", _csv([list(cells[0]), *(list(cell.values()) for cell in cells)])
    versions = {**results.versions, "corpus": results.corpus.checksum}
    yield "study.toml", study_text(replace(results.study, versions=versions)).encode()
    yield "predictions.csv", _csv(_predictions(results))
    for part in (part for own in (page, *page.chapters) for part in own.parts):
        if isinstance(part, ReportTable):
            yield f"{part.name}.csv", _csv([part.headings(": "), *part.rows])
            yield f"{part.name}.tex", latex.render(part)
        else:
            yield f"{part.name}.svg", draw(part, list(part.panels))


def _predictions(results: Results) -> Iterator[Sequence[Any]]:
    """A row per task and test document, and a column per set-up."""
    setups = [cell.setup for cell in results.outcomes[0].ranked]
    yield ["task", "id", "fold", "label", *(setup.name for setup in setups)]
    for outcome in results.outcomes:
        problem, cells = outcome.problem, {cell.setup: cell for cell in outcome.cells}
        tested, splits = problem.design.tested, problem.design.splits
        yield from zip(
            [problem.name] * len(tested),
            [results.corpus.ids[row] for row in problem.rows[tested]],
            [number for number, split in enumerate(splits, 1) for _ in split.test],
            _spelt(outcome, problem.targets.indicators[tested]),
            *(_spelt(outcome, cells[setup].chosen) for setup in setups),
            strict=True,
        )


def _spelt(outcome: Outcome, indicators: Flags) -> list[str]:
    labels = objects(outcome.problem.targets.labels)
    spelt: list[str] = labels[indicators.argmax(axis=1)].tolist()
    for row in np.flatnonzero(indicators.sum(axis=1) != 1):
        spelt[row] = "|".join(labels[indicators[row]])
    return spelt


def _csv(rows: Iterable[Sequence[Any]]) -> bytes:
    file = BytesIO()
    write = csv_writer(file)
    for row in rows:
        write(row)
    return file.getvalue()
