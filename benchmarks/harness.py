"""Running flekta and its peers as whole processes."""

import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest.mock import patch

ROOT = Path(__file__).parent.parent
_SENTENCES = {"cs": "Vláda včera schválila rozpočet.", "tr": "Hükümet dün bütçeyi onayladı."}


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    peak_mb: float
    output: str


@dataclass(frozen=True)
class Bench:
    data: Path
    scratch: Path  # Emptied after each suite.
    kept: Path  # For peers' models and scores, which take long and do not change.

    def corpus(self, name: str, part: str) -> Path:
        return self.data / "corpora" / f"{name}.{part}.jsonl.gz"

    def sample(self, name: str, documents: int) -> Path:
        """A file with a seeded sample of a corpus's training documents."""
        path = self.scratch / f"{name}.{documents}.jsonl.gz"
        self.python(
            "-m", "benchmarks.inputs", "sample", self.corpus(name, "train"), path, documents
        )
        return path

    def sentence(self, lang: str) -> Path:
        """A corpus of one sentence."""
        path = self.scratch / f"{lang}.sentence.jsonl.gz"
        record = json.dumps({"text": _SENTENCES[lang], "label": "politics"})
        path.write_bytes(gzip.compress(record.encode()))
        return path

    def flekta(self, *arguments: object, repeats: int = 1) -> Run:
        return self.python("-m", "flekta", *arguments, repeats=repeats)

    def peer(self, *arguments: object, repeats: int = 1) -> Run:
        return self.python("-m", "benchmarks.peers.recipes", *arguments, repeats=repeats)

    def python(self, *arguments: object, repeats: int = 1) -> Run:
        """The quickest of several runs."""
        command = [sys.executable, *map(str, arguments)]
        return min((_timed(command) for _ in range(repeats)), key=lambda run: run.seconds)

    def remembered(self, name: str, compute: Callable[[], Any]) -> Any:
        """A peer's score from an earlier run, or a new one."""
        path = self.kept / f"{name}.json"
        if not path.exists():
            path.write_text(json.dumps(compute()))
        return json.loads(path.read_text())

    def peer_score(self, recipe: str, corpus: str) -> float:
        """A recipe's macro-F1 on a corpus's test file, from 0 to 100."""
        files = self.corpus(corpus, "train"), self.corpus(corpus, "test")
        return float(
            self.remembered(
                f"{corpus}.{recipe}", lambda: self.peer("score", recipe, corpus[:2], *files).output
            )
        )


@contextmanager
def empty_kernel_cache() -> Iterator[None]:
    """Processes started within it find no compiled loop, as straight after installing."""
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, NUMBA_CACHE_DIR=folder):
        yield


def _timed(command: list[str]) -> Run:
    # To replace a file, flekta first waits for the disk. No peer does, so each run writes anew.
    if "-o" in command and (written := Path(command[command.index("-o") + 1])).is_file():
        written.unlink()
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=errors, cwd=ROOT)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise RuntimeError(f"{' '.join(command)} failed:\n{errors.read().decode()}")
        peak_mb = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        return Run(
            seconds,
            usage.ru_utime + usage.ru_stime,
            peak_mb,
            output.read().decode(errors="replace"),
        )
