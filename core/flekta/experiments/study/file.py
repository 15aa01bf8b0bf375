"""Studies as TOML: the shipped ones, users' own, and the record of a run."""

from __future__ import annotations

import os
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec
import tomli_w

from flekta.errors import FlektaError
from flekta.experiments.study.definition import Study
from flekta.experiments.study.setups import Axis, Level, level_name
from flekta.text.decoding import read_text

_SHIPPED = Path(__file__).with_name("shipped")


def study_path(name: str | os.PathLike[str]) -> Path:
    shipped = {path.stem: path for path in sorted(_SHIPPED.glob("*.toml"))}
    path = shipped.get(str(name), Path(name))
    if not path.is_file():
        raise FlektaError(
            f"There is no study '{name}'. Name a TOML file, or one of: {', '.join(shipped)}."
        )
    return path


def load_study(source: str | os.PathLike[str] | Mapping[str, Any]) -> Study:
    path = None if isinstance(source, Mapping) else study_path(source)
    text = read_text(path) if path else ""
    try:
        study = msgspec.convert(tomllib.loads(text) if path else source, Study)
        _check_levels(study)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        reason = str(error).replace("`$.", "`").rstrip(".")
        raise FlektaError(
            f"The study {path or 'given'} has a fault: {reason}. "
            "For an example, run: flekta compare --show-study czech-chunks"
        ) from error
    return study


def study_text(study: Study) -> str:
    """With every default written out."""
    plain = msgspec.to_builtins(study)
    plain["protocol"] = {key: v for key, v in plain["protocol"].items() if v is not None}
    return tomli_w.dumps(plain)


def _check_levels(study: Study) -> None:
    for axis, levels in _named_levels(study):
        tried = dict.fromkeys(setup.level(axis) for setup in study.setups())
        for level in levels:
            if level_name(level) not in tried:
                raise ValueError(f"no grid has the {axis} {level!r}, only {', '.join(tried)}")


def _named_levels(study: Study) -> Iterator[tuple[Axis, Sequence[Level]]]:
    """The levels that the questions, tables and figures refer to."""
    for axis, pairs in study.questions.items():
        yield from ((axis, pair) for pair in pairs)
    for table in study.table:
        yield from (("features", pair) for pair in table.pairs)
    for plan in study.table + study.figure:
        yield from plan.only.items()
