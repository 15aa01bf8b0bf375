"""Telling the user what was read, and every choice that was made in reading it."""

from __future__ import annotations

import logging
from collections import Counter
from typing import TYPE_CHECKING

from flekta.datasets.options import ReadRequest
from flekta.datasets.parts import InputPart
from flekta.errors import listed

if TYPE_CHECKING:
    from flekta.datasets.source import ReadingChoices, Source

_log = logging.getLogger("flekta")
_FILES_NAMED = 3


class Summary:
    """Files that were read in the same way share a line."""

    def __init__(self, request: ReadRequest) -> None:
        self._labelled = request.labelled
        self._inputs: dict[str, dict[str, None]] = {}  # By the choices made.
        self._counts: Counter[str] = Counter()
        self._guessed: dict[str, list[str]] = {}  # By encoding.
        self._predicted: list[str] = []
        self._unread: list[InputPart] = []
        self._why_unread = ""

    def add(self, part: InputPart, source: Source, count: int) -> None:
        findings = source.findings
        choices = self._choices(findings, part)
        self._inputs.setdefault(choices, {})[part.folder or part.shown] = None
        self._counts[choices] += count
        if source.decoder.has_guessed:
            self._guessed.setdefault(str(source.decoder.encoding), []).append(part.shown)
        if self._labelled and findings.roles and findings.roles.is_label_predicted:
            self._predicted.append(part.shown)

    def add_unread(self, part: InputPart, reason: str) -> None:
        self._unread.append(part)
        # A missing extra is the reason that the user can do most about.
        if not self._why_unread or "pip install" in reason:
            self._why_unread = reason

    def _choices(self, findings: ReadingChoices, part: InputPart) -> str:
        roles = findings.roles
        choices = []
        if findings.sheet:
            choices.append(f"sheet {findings.sheet!r}")
        if findings.title_rows:
            choices.append(f"{_counted(findings.title_rows, 'title row')} passed over")
        if not findings.has_header:
            choices.append("no header")
        if roles:
            choices.append(f"text from {' and '.join(map(_column, roles.texts))}")
        if roles and roles.label and (self._labelled or not roles.is_label_guessed):
            choices.append(f"labels from {_column(roles.label)}")
        elif self._labelled and part.folder_label:
            choices.append("labels from the folders' names")
        if roles and roles.id:
            choices.append(f"ids from {_column(roles.id)}")
        return ", ".join(choices)

    def report(self) -> None:
        for choices, inputs in self._inputs.items():
            unit = "row" if "text from" in choices else "document"
            count = _counted(self._counts[choices], unit)
            how = f": {choices}" if choices else ""
            _log.info("Read %s of %s%s.", count, _files(list(inputs)), how)
        for encoding, files in self._guessed.items():
            _log.warning(
                "Read %s as %s, since it is not UTF-8. If that is wrong, pass --encoding.",
                *(_files(files), encoding),
            )
        if self._unread:
            names = listed([part.name for part in self._unread], _FILES_NAMED)
            _log.warning(
                "Files that are not text, left out: %s (%s). %s",
                *(f"{len(self._unread):,}", names, self._why_unread),
            )
        if self._predicted:
            _log.warning(
                "The labels of %s look like flekta's own predictions, as `confidence` follows "
                "them. Unless people have checked them, they prove and teach nothing.",
                _files(self._predicted),
            )


def _column(name: str) -> str:
    return f"column {name}" if name.isdecimal() else listed([name])


def _counted(count: int, unit: str) -> str:
    return f"1 {unit}" if count == 1 else f"{count:,} {unit}s"


def _files(names: list[str]) -> str:
    more = len(names) - _FILES_NAMED
    return ", ".join(names[:_FILES_NAMED]) + (f" and {more:,} more" if more > 0 else "")
