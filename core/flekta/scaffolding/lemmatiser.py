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

# A back end's version is the start of a checksum of what it was made from.
VERSION_DIGITS = 8
_DOTTED = r"(?!\d)\w+(?:\.(?!\d)\w+)*"


@dataclass(frozen=True)
class LemmaFunction:
    function: str  # MODULE:FUNCTION, as the plugin imports it.
    libraries: Sequence[str] = ()  # The distributions that it needs.
    packages: Sequence[str] = ()  # The author's own, which stand beside the plugin's.
    version: str = "1"


def include_lemmatiser(spec: str, package: Path) -> LemmaFunction:
    """An installed module becomes a dependency. The author's own is copied to `package`."""
    if not (match := re.fullmatch(rf"({_DOTTED}):({_DOTTED})", spec.replace(".py:", ":"))):
        raise FlektaError(
            f"--lemmatiser takes MODULE:FUNCTION, not {spec!r}. For the function `stem` in the "
            "file stemmer.py of this folder, write stemmer:stem"
        )
    function = ":".join(match.groups())
    top = match[1].partition(".")[0]
    is_local = _find(top, [str(Path.cwd())]) is not None
    if not is_local and (needs := _libraries({top})):
        return LemmaFunction(function, needs)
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
    version = checksum_of(*files)[:VERSION_DIGITS]
    return LemmaFunction(function, _libraries(imported - {top}), packages, version)


def _find(module: str, folders: list[str]) -> Path | None:
    if (spec := PathFinder.find_spec(module, folders)) is None:
        return None
    if spec.submodule_search_locations:  # A package.
        return Path(next(iter(spec.submodule_search_locations)))
    return Path(spec.origin or "")


def _imports(file: Path) -> set[str]:
    try:
        nodes = list(ast.walk(ast.parse(file.read_bytes())))
    except SyntaxError as error:
        raise FlektaError(f"{file.name}, line {error.lineno}: {error.msg}.") from error
    names = []
    for node in nodes:
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.append(node.module)
    return {name.partition(".")[0] for name in names}


def _libraries(modules: set[str]) -> list[str]:
    owners = packages_distributions()
    return sorted({name for module in modules - {"flekta"} for name in owners.get(module, ())})
