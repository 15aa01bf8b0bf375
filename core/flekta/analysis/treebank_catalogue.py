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


@cache
def finished_plugins() -> Mapping[str, str]:
    """By the language's code, the plugin's folder in flekta's source."""
    return tomllib.loads(Path(__file__).with_name("finished_plugins.toml").read_text("utf-8"))


@cache
def catalogue() -> Mapping[str, Treebank]:
    """By the language's code."""
    lines = Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines()
    treebanks: dict[str, Treebank] = {}
    for row in csv.DictReader(lines, delimiter="\t"):
        new = Treebank(row["repository"], row["commit"], row["licence"], {})
        treebanks.setdefault(row["code"], new).files[row["file"]] = row["git_blob_sha1"]
    return treebanks
