"""A plugin in the making: kept out of sight until it is whole, and run before it is installed."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType

from flekta.errors import FlektaError


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """Somewhere to write. What is there moves to `folder` at the end, unless there is an error."""
    if folder.exists() and not folder.is_dir():
        raise FlektaError(f"{folder} is a file. Name a new or empty folder.")
    if folder.exists() and (entry := next(folder.iterdir(), None)):
        raise FlektaError(f"{folder} is not empty: it holds {entry.name}. Name a new folder.")
    folder = folder.resolve()
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    try:
        stage = TemporaryDirectory(prefix=".flekta-", dir=nearest)
    except OSError as error:
        raise FlektaError(f"Cannot write in {nearest}: {error.strerror}.") from error
    with stage:
        yield Path(stage.name)
        folder.mkdir(parents=True, exist_ok=True)
        for path in Path(stage.name).iterdir():
            path.rename(folder / path.name)


@contextmanager
def imported(stage: Path, packages: Sequence[str]) -> Iterator[ModuleType]:
    """The first package as it will be once installed, without the author's other files."""

    def take_out() -> dict[str, ModuleType]:
        names = [name for name in sys.modules if name.partition(".")[0] in packages]
        return {name: sys.modules.pop(name) for name in names}

    earlier, path, no_bytecode = take_out(), sys.path, sys.dont_write_bytecode
    sys.path = [str(stage), *(entry for entry in path if Path(entry).resolve() != Path.cwd())]
    sys.dont_write_bytecode = True
    try:
        with TemporaryDirectory() as elsewhere, chdir(elsewhere):
            yield import_module(packages[0])
    finally:
        take_out()
        sys.modules.update(earlier)
        sys.path, sys.dont_write_bytecode = path, no_bytecode
