"""What the processes of `--workers` tell each other, so that any of them can answer for all."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from flekta.categorisation.prediction.drift import DriftSums
from flekta.server.metrics import FOLDER_VARIABLE

# A report that has not been renewed for so long is that of a worker which has died.
_SECONDS_TO_EXPIRE = 60


class Workers:
    """Once it is warm, each worker keeps a report in the folder that holds their metrics."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._own = None
        if count > 1:
            self._own = Path(os.environ[FOLDER_VARIABLE], f"{os.getpid()}.json")

    def report(self, drift: Mapping[str, DriftSums]) -> None:
        """Tell the others this worker's sums, by version of a model."""
        if self._own is not None:
            with suppress(OSError):  # A full disk must not end the watch on the models' files.
                draft = self._own.with_suffix(".draft")
                draft.write_text(json.dumps(drift), encoding="utf-8")
                draft.replace(self._own)

    def others_are_warm(self) -> bool:
        return len(self._other_reports()) + 1 >= self._count

    def others_sums(self, version: str) -> Iterator[DriftSums]:
        for path in self._other_reports():
            if time.time() - path.stat().st_mtime < _SECONDS_TO_EXPIRE:
                report = json.loads(path.read_bytes())
                if version in report:
                    yield DriftSums(*report[version])

    def _other_reports(self) -> list[Path]:
        if self._own is None:
            return []
        return [path for path in self._own.parent.glob("*.json") if path != self._own]
