"""A folder of results with a file for each part of the input, which a rerun completes.

Each result appears whole or not at all, so a file that exists is done. A hidden record says which
settings and which state of each input the results belong to.
"""

from __future__ import annotations

import hashlib
import json
import logging
from collections.abc import Mapping
from itertools import takewhile
from pathlib import Path, PurePosixPath

from flekta.errors import FlektaError, listed
from flekta.runtime.output import atomic_output, is_temporary

_RECORD = ".flekta-parts.json"
_PACKED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")


def result_names(inputs: list[str], extension: str) -> list[str]:
    """`2024/a.jsonl.gz` gives `2024/a.parquet`. Parts that would clash keep more of their names."""
    paths = [PurePosixPath(name) for name in inputs]
    levels = zip(*(path.parent.parts for path in paths), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    paths = [PurePosixPath(*path.parts[shared:]) for path in paths]
    if not any(path.is_absolute() or ".." in path.parts or ":" in path.parts[0] for path in paths):
        for names in ([_without_suffixes(path) for path in paths], paths):
            # On Windows and macOS, names that differ only in capitals are one file.
            if len({str(name).casefold() for name in names}) == len(names):
                return [f"{name}.{extension}" for name in names]
    raise FlektaError(
        "The inputs' names give no distinct results within one folder. "
        "Put the inputs into one folder, and name that."
    )


def _without_suffixes(path: PurePosixPath) -> PurePosixPath:
    if path.suffix.lower() in _PACKED_SUFFIXES:
        path = path.with_suffix("")
    return path.with_suffix("")


def prepare_folder(folder: Path, sources: Mapping[str, Path], settings: str) -> set[str]:
    """Of the results named in `sources`, those still to be made. Outdated ones are deleted."""
    digest = hashlib.sha256(settings.encode(errors="backslashreplace")).hexdigest()
    recorded_digest, recorded = _read_record(folder)
    done = {name: state for name, state in recorded.items() if (folder / name).is_file()}
    if done and recorded_digest != digest:
        raise FlektaError(
            f"{folder} holds results made with another model, format or options. "
            "Name another folder with -o, or empty this one."
        )
    if foreign := [name for name in sources if name not in done and (folder / name).exists()]:
        raise FlektaError(
            f"{folder} has files that this command did not write, and that it would replace: "
            f"{listed(foreign)}. Name another folder with -o."
        )
    if orphans := [name for name in done if name not in sources]:
        logging.getLogger("flekta").warning(
            "%s also holds results of other inputs, which stay: %s.", folder, listed(orphans)
        )
    states = {name: _state_of(source) for name, source in sources.items()}
    missing = {name for name in sources if done.get(name) != states[name]}
    folder.mkdir(exist_ok=True)
    for name in missing:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).unlink(missing_ok=True)
    with atomic_output(folder / _RECORD) as file:
        file.write(json.dumps({"settings": digest, "parts": done | states}).encode())
    return missing


def remove_leftovers(folder: Path) -> None:
    """The half-written files of workers that were killed."""
    for path in folder.rglob(".*"):
        if is_temporary(path):
            path.unlink(missing_ok=True)


def _state_of(source: Path) -> list[int]:
    status = source.stat()
    return [status.st_size, status.st_mtime_ns]


def _read_record(folder: Path) -> tuple[str, dict[str, list[int]]]:
    try:
        record = json.loads((folder / _RECORD).read_bytes())
        return record["settings"], dict(record["parts"])
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        return "", {}
