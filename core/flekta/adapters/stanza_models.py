"""Finding a Stanza model's files, which needs no torch, and fetching the published ones."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from flekta.adapters.published import cache_of, not_downloaded
from flekta.adapters.tagger import OutsideTagger
from flekta.plugin import FlektaError, Language, Steps, Workers, checksum_of

# Each processor, with the ending of the file that Stanza's training writes for it.
_PROCESSORS = {
    "tokenize": "tokenizer",
    "mwt": "mwt_expander",
    "pos": "tagger",
    "lemma": "lemmatizer",
}
_HELPERS = ("pretrain", "forward_charlm", "backward_charlm")
_PACKAGE = re.compile(r"[a-z][a-z0-9_-]*")


def load(language: Language, model: str | None) -> Steps:
    if model and (Path(model).expanduser().is_dir() or not _PACKAGE.fullmatch(model)):
        folder = Path(model).expanduser()
    else:
        folder = _downloaded(language, model)
    files = _files(folder.resolve(), language.code)
    checksum = checksum_of(*dict.fromkeys(files.values()))
    # One process serves: torch uses all cores, or a GPU, and the models are large.
    workers = Workers(_stanza, (language.code, tuple(files.items()), checksum), math.inf)
    return Steps([OutsideTagger(workers)], checksum)


def download(language: Language, model: str | None) -> Path:
    from stanza.resources import common

    folder = _cached(language, model)
    if folder.is_dir():
        return folder
    # Stanza leaves a file in place even if its checksum is wrong. Whole files serve the next try.
    unfinished = folder.with_name(f"{folder.name}.part")
    try:
        common.download(
            language.code,
            str(unfinished),
            _package(language, model),
            "tokenize,pos,lemma",
            resources_url=common.DEFAULT_RESOURCES_URL,
        )
    except common.UnknownLanguageError as error:
        raise FlektaError(f"Stanza publishes no model for '{language.code}'.") from error
    except Exception as error:  # requests, huggingface_hub, httpx and Xet each raise their own.
        raise OSError(" ".join(str(error).split()).rstrip(".") or repr(error)) from error
    # Stanza passes over a package that it does not know.
    if not any(unfinished.rglob("*.pt")):
        offered = ", ".join(_listing(unfinished, language.code)[1].get("packages", ()))
        raise FlektaError(
            f"Stanza has no package '{_package(language, model)}'. It has: {offered}."
        )
    return unfinished.rename(folder)


def _downloaded(language: Language, model: str | None) -> Path:
    """Where no package is named and the default is absent, the language's only one serves."""
    folder = _cached(language, model)
    if folder.is_dir():
        return folder
    others = [path for path in folder.parent.glob(f"{language.code}-*") if not path.suffix]
    if model or len(others) != 1:
        raise not_downloaded(language, "stanza", model)
    return others[0]


def _stanza(*arguments: object) -> object:
    return resolve_name("flekta.adapters.stanza:Stanza")(*arguments)


def _package(language: Language, model: str | None) -> str:
    if model and not _PACKAGE.fullmatch(model):
        raise FlektaError(f"'{model}' is not the name of a Stanza package, such as default.")
    return model or language.official_models.get("stanza", "default")


def _cached(language: Language, model: str | None) -> Path:
    return cache_of("stanza") / f"{language.code}-{_package(language, model)}"


def _files(folder: Path, code: str) -> dict[str, Path]:
    """The options of `stanza.Pipeline` that name the files of the one model in a folder."""
    if not folder.is_dir():
        raise FlektaError(f"There is no folder {folder}. Name one that holds a Stanza model.")
    code, listed = _listing(folder, code)
    home = folder / code if (folder / code).is_dir() else folder
    found = sorted(home.rglob("*.pt"))
    files = {}
    for processor, ending in _PROCESSORS.items():
        choices = [p for p in found if p.parent.name == processor or p.match(f"*_{ending}.pt")]
        default = listed.get("packages", {}).get("default", {}).get(processor)
        choices = [path for path in choices if path.stem == default] or choices
        if processor == "mwt" and not choices:
            continue
        if len(choices) != 1:
            raise FlektaError(
                f"{folder} should hold one Stanza model for '{processor}' ({processor}/NAME.pt or "
                f"NAME_{ending}.pt) and has {', '.join(p.name for p in choices) or 'none'}."
            )
        files[f"{processor}_model_path"] = choices[0]
        entry = listed.get(processor, {}).get(choices[0].stem)
        files |= {f"{processor}_{k}_path": p for k, p in _helpers(home, found, entry).items()}
    return files


def _helpers(home: Path, found: list[Path], entry: Mapping[str, Any] | None) -> dict[str, Path]:
    """The word vectors and character models that a model was trained with."""
    if entry is None:
        return {kind: p for kind in _HELPERS for p in found if kind in str(p.relative_to(home))}
    needs = entry.get("dependencies", ())
    return {need["model"]: home / need["model"] / f"{need['package']}.pt" for need in needs}


def _listing(folder: Path, code: str) -> tuple[str, Mapping[str, Any]]:
    """Stanza's own code for the language, and what the folder's `resources.json` says of it."""
    path = folder / "resources.json"
    try:
        resources = json.loads(path.read_bytes()) if path.is_file() else {}
    except ValueError as error:
        raise FlektaError(f"{path} is damaged: {error}.") from error
    code = resources.get(code, {}).get("alias", code)
    return code, resources.get(code, {})
