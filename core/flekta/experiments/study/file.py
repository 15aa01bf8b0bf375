"""Studies as TOML: the shipped ones, users' own, and the record of a run."""

from __future__ import annotations

import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
import tomli_w

from flekta.errors import FlektaError
from flekta.experiments.study.definition import Study
from flekta.experiments.study.setups import level_name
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
    named = [(axis, pair) for axis, pairs in study.questions.items() for pair in pairs]
    named += [("features", pair) for plan in study.table for pair in plan.pairs]
    for axis, levels in [*named, *(i for p in study.table + study.figure for i in p.only.items())]:
        tried = dict.fromkeys(setup.level(axis) for setup in study.setups())
        for level in levels:
            if level_name(level) not in tried:
                raise ValueError(f"no grid has the {axis} {level!r}, only {', '.join(tried)}")
