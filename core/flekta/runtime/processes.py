"""All cores for an outside tool that holds the GIL: a copy of it in each of several processes."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from flekta.errors import FlektaError
from flekta.runtime.locks import fork_safe_lock
from flekta.runtime.parallel import JOB_BUDGET, JobBudget, until_abandoned, worker_count

_PIECES_PER_JOB = 16  # So that no process idles for long at the end of a batch.
_LARGEST_PIECE = 50_000
# Tools are not thread-safe, and one batch is work enough for every process.
_TOOL_LOCK = fork_safe_lock()


@dataclass(frozen=True)
class Workers:
    """Runs methods of `tool(*arguments)`, which each process makes once.

    The processes are joblib's, so a script needs no `__main__` guard.

    Parameters
    ----------
    tool : callable
        Makes the tool, such as a class that loads a model. It must pickle.
    arguments : tuple
        Its arguments, which must be hashable and pickle.
    worthwhile : float
        The least work that repays starting a process, in the units of `map`'s `sizes`.

    Examples
    --------
    >>> from flekta.plugin import Workers
    >>> class Truncator:
    ...     def __init__(self, length):
    ...         self.length = length
    ...     def cut(self, forms):
    ...         return [form[: self.length] for form in forms]
    >>> workers = Workers(Truncator, (4,), worthwhile=100_000)
    >>> workers.map("cut", ["kočkami", "psy"], sizes=[7, 3])
    ['kočk', 'psy']
    """

    tool: Callable[..., object]
    arguments: tuple[Hashable, ...]
    worthwhile: float

    def map(self, method: str, items: Sequence[Any], sizes: Sequence[int]) -> list[Any]:
        """Share items among as many processes as the work repays and `--jobs` allows.

        Parameters
        ----------
        method : str
            The tool's method that takes a list of items and gives a list of as many results.
        items : sequence
            The work, such as forms or sentences.
        sizes : sequence of int
            How much work each item is, such as its number of characters.

        Returns
        -------
        list
            A result for each item, in order.

        Examples
        --------
        >>> from flekta.plugin import Workers
        >>> class Counter:
        ...     def count(self, texts):
        ...         return [len(text.split()) for text in texts]
        >>> Workers(Counter, (), 100_000).map("count", ["Kočky spaly."], [12])
        [2]
        """
        budget = JOB_BUDGET.get() or JobBudget()
        total = sum(sizes)
        jobs = min(len(items), int(total / self.worthwhile))
        jobs = min(jobs, worker_count(budget.jobs)) if jobs > 1 else 1
        piece_count = jobs * _PIECES_PER_JOB if jobs > 1 else 1
        piece_size = min(_LARGEST_PIECE, total // piece_count + 1)
        piece_numbers = np.cumsum(sizes) // piece_size
        firsts = np.unique(piece_numbers, return_index=True)[1].tolist()
        pieces = [items[first:last] for first, last in pairwise([*firsts, len(items)])]
        results: list[Any] = []
        with _TOOL_LOCK:
            for result in until_abandoned(self._run(method, pieces, jobs)):
                results += result
        return results

    def call(self, method: str, *arguments: object) -> Any:
        """Call a method of the tool in this process.

        Parameters
        ----------
        method : str
            The method's name.
        *arguments
            Its arguments.

        Returns
        -------
        object
            What the method gives.

        Examples
        --------
        >>> from flekta.plugin import Workers
        >>> Workers(str, ("kočka",), 100_000).call("upper")
        'KOČKA'
        """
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
