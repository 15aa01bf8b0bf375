"""All cores for an outside tool that holds the GIL: a copy of it in each of several processes."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from threading import Lock
from typing import Any

import numpy as np

from flekta.errors import FlektaError
from flekta.runtime.parallel import JOB_BUDGET, JobBudget, worker_count

_PIECES_PER_JOB = 16  # So that no process idles for long at the end of a batch.
_LARGEST_PIECE = 50_000
# Tools are not thread-safe, and one batch is work enough for every process.
_TURN = Lock()


@dataclass(frozen=True)
class Workers:
    """Runs methods of `tool(*arguments)`, which each process makes once.

    The processes are joblib's, so a script needs no `__main__` guard.
    """

    tool: Callable[..., object]
    arguments: tuple[Hashable, ...]
    worthwhile: float  # The least work that repays starting a process, in the units of `sizes`.

    def map(self, method: str, items: Sequence[Any], sizes: Sequence[int]) -> list[Any]:
        """The method takes a list of items and gives a list of as many results."""
        budget = JOB_BUDGET.get() or JobBudget()
        total = sum(sizes)
        jobs = min(len(items), int(total / self.worthwhile))
        jobs = min(jobs, worker_count(budget.jobs)) if jobs > 1 else 1
        size = min(_LARGEST_PIECE, total // (jobs * _PIECES_PER_JOB) + 1 if jobs > 1 else total + 1)
        firsts = np.unique(np.cumsum(sizes) // size, return_index=True)[1].tolist()
        pieces = [items[first:last] for first, last in pairwise([*firsts, len(items)])]
        results: list[Any] = []
        with _TURN:
            for result in self._run(method, pieces, jobs):
                if budget.abandoned.is_set():
                    raise CancelledError
                results += result
        return results

    def call(self, method: str, *arguments: object) -> Any:
        """Call a method in this process."""
        return getattr(_made(self), method)(*arguments)

    def _run(self, method: str, pieces: list[Sequence[Any]], jobs: int) -> Iterator[list[Any]]:
        if jobs == 1:
            yield from (self.call(method, piece) for piece in pieces)
            return
        from joblib import Parallel, delayed

        parallel = Parallel(jobs, backend="loky", batch_size=1, return_as="generator")
        try:
            yield from parallel(delayed(self.call)(method, piece) for piece in pieces)
        except BrokenExecutor as error:
            raise FlektaError(
                f"A process that ran {self.tool.__name__} died, most likely for lack of memory: "
                "each holds a copy of the model. Try fewer, such as --jobs 1."
            ) from error


@lru_cache(4)
def _made(workers: Workers) -> object:
    return workers.tool(*workers.arguments)
