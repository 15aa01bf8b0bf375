"""Moved to `output` and `archive`."""

from flekta.runtime.archive import Archive, read_archive, write_archive
from flekta.runtime.output import atomic_output, check_output, open_output

__all__ = [
    "Archive",
    "atomic_output",
    "check_output",
    "open_output",
    "read_archive",
    "write_archive",
]
