"""Machine code on disk. A cache that is damaged or cannot be written costs time, nothing more."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from flekta.errors import FlektaError
from flekta.runtime.kernels.numba_lock import NUMBA_LOCK
from flekta.runtime.output import atomic_output

_CHECKSUM_BYTES = hashlib.sha256().digest_size
# Far more than any kernel takes to compile. After it, the other process is taken to be stuck.
_LONGEST_WAIT_SECONDS = 60


class CacheEntry:
    """The file for one kernel and signature. Its name holds a digest of all that it depends on."""

    def __init__(self, function: Callable[..., Any], key: str) -> None:
        self._function = function
        digest = hashlib.sha256(key.encode()).hexdigest()[:32]
        self._name = f"{function.__name__.strip('<>')}-{digest}.nbc"

    def read(self) -> bytes | None:
        for folder in self._folders():
            with suppress(OSError):
                content = (folder / self._name).read_bytes()
                checksum, code = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
                if checksum == hashlib.sha256(code).digest():
                    return code
        return None

    def write(self, code: bytes) -> None:
        for folder in self._folders():
            with suppress(OSError, FlektaError):
                folder.mkdir(parents=True, exist_ok=True)
                with atomic_output(folder / self._name) as file:
                    file.write(hashlib.sha256(code).digest() + code)
                return

    @contextmanager
    def reserved(self) -> Iterator[None]:
        """Makes other processes wait, so that of a server's many workers only one compiles."""
        with NUMBA_LOCK:
            from filelock import FileLock, Timeout

        with ExitStack() as stack:
            for folder in self._folders():
                with suppress(OSError, NotImplementedError):
                    folder.mkdir(parents=True, exist_ok=True)
                    lock = FileLock(folder / f"{self._name}.lock", _LONGEST_WAIT_SECONDS)
                    with suppress(Timeout):
                        stack.enter_context(lock)
                    break
            yield

    def _folders(self) -> Iterator[Path]:
        """The places where numba itself would keep it, the best first."""
        if chosen := os.environ.get("NUMBA_CACHE_DIR"):
            yield Path(chosen) / "flekta"
            return
        source = Path(self._function.__code__.co_filename)
        if source.is_file():
            yield source.parent / "__pycache__"
        from platformdirs import user_cache_path

        yield user_cache_path("flekta") / "kernels"
