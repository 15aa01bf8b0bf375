"""Running a study through `flekta compare`, and reading what it exported."""

import csv
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from benchmarks.harness import Bench
from flekta.experiments.study.definition import Study
from flekta.experiments.study.file import study_text

Pair = tuple[str, str]
Record = dict[str, Any]


@dataclass(frozen=True)
class Export:
    folder: Path

    @cached_property
    def results(self) -> Record:
        return json.loads((self.folder / "results.json").read_bytes())

    def best(self, **only: object) -> float | None:
        """The highest score, in per cent, of the cells that have these values."""
        wanted = {"share": 1, **only}.items()
        cells = (cell for cell in self.results["cells"] if wanted <= cell.items())
        return max((100 * cell[self.results["measure"]] for cell in cells), default=None)

    def answers(self, pair: Pair) -> list[Record]:
        """One for each task, if the question was asked."""
        asked = (answer for task in self.results["tasks"] for answer in task["comparisons"])
        return [answer for answer in asked if tuple(answer["levels"]) == pair]

    def table(self, name: str) -> list[dict[str, str]]:
        with (self.folder / f"{name}.csv").open(encoding="utf-8-sig") as file:
            return list(csv.DictReader(file))


def compare(bench: Bench, corpus: str, study: Study, given_split: bool) -> Export:
    path, folder = bench.scratch / f"{corpus}.toml", bench.scratch / corpus
    path.write_text(study_text(study), encoding="utf-8")
    test = ("--test", bench.corpus(corpus, "test")) if given_split else ()
    options = ("--lang", corpus[:2], "--study", path, "--export", folder, *test)
    bench.flekta("compare", bench.corpus(corpus, "train"), *options)
    return Export(folder)


def question(pair: Pair) -> str:
    return "`{}` against `{}`".format(*pair)
