"""The corpora that `flekta corpora fetch` can bring."""

from __future__ import annotations

import hashlib
import tempfile
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from flekta.errors import FlektaError


@dataclass(frozen=True)
class CatalogueEntry:
    name: str
    language: str
    summary: str
    credit: str
    licence: str
    files: Mapping[str, str]  # The SHA-256 of each, the one to train on first.
    address: str = ""  # Of the folder that holds them. The bundled samples have none.


def catalogue() -> dict[str, CatalogueEntry]:
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {name: CatalogueEntry(name, **fields) for name, fields in entries.items()}


def find(name: str) -> CatalogueEntry:
    corpora = catalogue()
    if name not in corpora:
        raise FlektaError(f"There is no corpus {name!r}. The catalogue has {', '.join(corpora)}.")
    return corpora[name]


def fetch(corpus: CatalogueEntry, folder: Path) -> list[Path]:
    """Put `NAME.train.tsv` and so on into the folder. A file that differs is never replaced."""
    from flekta.runtime.output import atomic_output

    paths = []
    for part, checksum in corpus.files.items():
        path = folder / f"{corpus.name}.{part}"
        bundled = None if corpus.address else (files("flekta_samples") / path.name).read_bytes()
        if not path.exists():
            content = bundled or _download(corpus.address + part, checksum)
            folder.mkdir(parents=True, exist_ok=True)
            with atomic_output(path) as file:
                file.write(content)
        elif _sha256(path.read_bytes()) != (_sha256(bundled) if bundled else checksum):
            raise FlektaError(
                f"{path} exists and differs. Move it, or name another folder with -o."
            )
        paths.append(path)
    return paths


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _download(address: str, checksum: str) -> bytes:
    import pooch

    pooch.get_logger().setLevel("WARNING")
    with tempfile.TemporaryDirectory() as folder:
        try:
            return Path(pooch.retrieve(address, checksum, "download", folder)).read_bytes()
        except OSError as error:
            raise FlektaError(
                f"Could not download {address} ({type(error).__name__}). Check the connection; "
                "the samples in `flekta corpora list` need none."
            ) from error
        except ValueError as error:
            raise FlektaError(
                f"{address} is not the file in the catalogue: its checksum differs. "
                "Nothing was kept."
            ) from error
