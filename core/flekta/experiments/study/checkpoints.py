"""Finished jobs on disk, so that an interrupted study resumes. They hold no text and no label."""

from __future__ import annotations

import logging
import shutil

import numpy as np
from platformdirs import user_cache_path

from flekta.errors import FlektaError
from flekta.experiments.study.jobs import Trial
from flekta.runtime.archive import Archive, read_archive, write_archive

_KIND, _VERSION = "part of a study", 1


class Checkpoints:
    """`key` is a checksum of all that the results depend on."""

    def __init__(self, key: str) -> None:
        self._folder = user_cache_path("flekta") / "studies" / key
        self._writable = True

    def read(self, job: int) -> list[Trial] | None:
        try:
            archive = read_archive(self._folder / str(job), _KIND, _VERSION)
        except (OSError, FlektaError):
            return None
        parts = np.split(archive.arrays["chosen"], archive.arrays["sizes"].cumsum()[:-1])
        return list(map(Trial, parts, archive.manifest["seconds"]))

    def write(self, job: int, trials: list[Trial]) -> None:
        if not self._writable:
            return
        arrays = {
            "chosen": np.concatenate([trial.chosen for trial in trials]),
            "sizes": np.array([len(trial.chosen) for trial in trials]),
        }
        archive = Archive({"seconds": [trial.seconds for trial in trials]}, arrays)
        try:
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            write_archive(self._folder / str(job), _KIND, _VERSION, archive)
        except OSError as error:
            self._writable = False
            logging.getLogger("flekta").warning(
                "Cannot write to %s (%s), so this study will not resume if it is interrupted.",
                self._folder.parent,
                error.strerror,
            )

    def remove(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
