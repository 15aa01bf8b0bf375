"""Reading users' files, writing their tables back, and the catalogue of public corpora."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from flekta.datasets.options import ReadOptions

if TYPE_CHECKING:
    from flekta.datasets.reader import read

__all__ = ["ReadOptions", "read"]


def __getattr__(name: str) -> Any:
    # `flekta --help` needs the options and must not wait for the readers.
    if name == "read":
        from flekta.datasets.reader import read

        return read
    raise AttributeError(name)
