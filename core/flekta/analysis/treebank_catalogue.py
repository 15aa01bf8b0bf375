"""The treebanks that `flekta language install` can fetch, each pinned to a commit."""

from __future__ import annotations

import csv
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path


@dataclass(frozen=True)
class Treebank:
    repository: str  # On GitHub.
    commit: str
    licence: str
    files: dict[str, str]  # By name, the hash that `git hash-object` gives.

    @property
    def name(self) -> str:
        return self.repository.rpartition("/")[2]

    @property
    def is_non_commercial(self) -> bool:
        return "-NC" in self.licence


@dataclass(frozen=True)
class FinishedPlugin:
    folder: str  # In flekta's source.
    lemma_accuracy: float
    megabytes: float
    licence: str


@cache
def finished_plugins() -> Mapping[str, FinishedPlugin]:
    """By the language's code."""
    tables = tomllib.loads(Path(__file__).with_name("finished_plugins.toml").read_text("utf-8"))
    return {code: FinishedPlugin(**facts) for code, facts in tables.items()}


@cache
def catalogue() -> Mapping[str, Treebank]:
    """By the language's code."""
    lines = Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines()
    treebanks: dict[str, Treebank] = {}
    for row in csv.DictReader(lines, delimiter="\t"):
        new = Treebank(row["repository"], row["commit"], row["licence"], {})
        treebanks.setdefault(row["code"], new).files[row["file"]] = row["git_blob_sha1"]
    return treebanks
