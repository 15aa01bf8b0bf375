"""Bringing an author's own word-to-lemma function into a plugin."""

from __future__ import annotations

import ast
import re
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.machinery import PathFinder
from importlib.metadata import packages_distributions
from pathlib import Path

from flekta.errors import FlektaError
from flekta.text.identity import checksum_of

_DOTTED = r"(?!\d)\w+(?:\.(?!\d)\w+)*"


@dataclass(frozen=True)
class Lemmatiser:
    function: str  # MODULE:FUNCTION, as the plugin imports it.
    libraries: Sequence[str] = ()  # The distributions that it needs.
    packages: Sequence[str] = ()  # The author's own, which stand beside the plugin's.
    version: str = "1"


def adopt_lemmatiser(spec: str, package: Path) -> Lemmatiser:
    """An installed module becomes a dependency. The author's own is copied to `package`."""
    if not (match := re.fullmatch(rf"({_DOTTED}):({_DOTTED})", spec.replace(".py:", ":"))):
        raise FlektaError(
            f"--lemmatiser takes MODULE:FUNCTION, not {spec!r}. For the function `stem` in the "
            "file stemmer.py of this folder, write stemmer:stem"
        )
    function, top = ":".join(match.groups()), match[1].partition(".")[0]
    if not _find(top, [str(Path.cwd())]) and (needs := _libraries({top})):
        return Lemmatiser(function, needs)
    if (source := _find(top, [str(Path.cwd()), *sys.path])) is None:
        raise FlektaError(f"There is no module '{top}', in this folder or installed.")
    if source.is_file():
        files, packages = [Path(shutil.copyfile(source, package / source.name))], []
        function = f"{package.name}.{function}"
    else:
        # Under its own name, or its modules could not import one another.
        unwanted = shutil.ignore_patterns("__pycache__", ".*")
        copy = shutil.copytree(source, package.with_name(top), ignore=unwanted)
        files, packages = sorted(path for path in copy.rglob("*") if path.is_file()), [top]
    imported = {name for file in files if file.suffix == ".py" for name in _imports(file)}
    return Lemmatiser(function, _libraries(imported - {top}), packages, checksum_of(*files)[:8])


def _find(module: str, folders: list[str]) -> Path | None:
    if (spec := PathFinder.find_spec(module, folders)) is None:
        return None
    return Path(next(iter(spec.submodule_search_locations or ()), spec.origin or ""))


def _imports(file: Path) -> set[str]:
    try:
        nodes = list(ast.walk(ast.parse(file.read_bytes())))
    except SyntaxError as error:
        raise FlektaError(f"{file.name}, line {error.lineno}: {error.msg}.") from error
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [n.module or "" for n in nodes if isinstance(n, ast.ImportFrom) and not n.level]
    return {name.partition(".")[0] for name in names}


def _libraries(modules: set[str]) -> list[str]:
    owners = packages_distributions()
    return sorted({name for module in modules - {"flekta"} for name in owners.get(module, ())})
