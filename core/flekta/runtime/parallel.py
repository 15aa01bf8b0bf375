"""Using all cores. The heavy loops release the GIL, so threads serve and share one cache."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import chain, islice
from threading import Event
from typing import TypeVar

from flekta.errors import FlektaError

T = TypeVar("T")
R = TypeVar("R")


@dataclass(frozen=True)
class JobBudget:
    """What `ordered_map` tells a hook that runs an outside tool on processes of its own."""

    jobs: int | None = None
    abandoned: Event = field(default_factory=Event)  # Set once nobody waits for the result.


# Work in the caller's own thread is never left running, so nobody sets this.
_NEVER_ABANDONED = Event()
JOB_BUDGET: ContextVar[JobBudget | None] = ContextVar("job_budget", default=None)


def worker_count(jobs: int | None) -> int:
    """`None` or -1 means every core that this process may use; no number goes beyond that."""
    if jobs is not None and jobs < 1 and jobs != -1:
        raise FlektaError(f"The number of jobs must be 1 or more, not {jobs}.")
    if jobs == 1:
        return 1
    from joblib import cpu_count  # Knows of affinity masks and container quotas.

    return int(cpu_count() if jobs in (None, -1) else min(jobs, cpu_count()))


def ordered_map(
    function: Callable[[T], R], items: Iterable[T], jobs: int | None, scheduler: str | None = None
) -> Iterator[R]:
    """Like `map`, on several threads or on a Dask cluster, reading only a few items ahead."""
    if scheduler:
        from flekta.runtime.cluster import cluster_map

        return cluster_map(function, items, scheduler)
    return _thread_map(function, items, jobs)


def until_abandoned(items: Iterable[T]) -> Iterator[T]:
    """For a long task of `ordered_map`, which would otherwise run on after Ctrl-C or an error."""
    budget = JOB_BUDGET.get() or JobBudget()
    for item in items:
        if budget.abandoned.is_set():
            raise CancelledError
        yield item


def _thread_map(function: Callable[[T], R], items: Iterable[T], jobs: int | None) -> Iterator[R]:
    rest = iter(items)
    head = list(islice(rest, 2))
    workers = worker_count(jobs) if len(head) > 1 else 1
    rest = chain(iter(head), rest)
    del head  # Or the first two items would stay in memory to the end.
    budget = JobBudget(jobs, _NEVER_ABANDONED if workers == 1 else Event())

    def within_budget(item: T) -> R:
        token = JOB_BUDGET.set(budget)
        try:
            return function(item)
        finally:
            JOB_BUDGET.reset(token)

    if workers == 1:
        yield from map(within_budget, rest)
        return
    pool = ThreadPoolExecutor(workers)
    pending: deque[Future[R]] = deque()
    try:
        for item in rest:
            pending.append(pool.submit(within_budget, item))
            if len(pending) > workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        budget.abandoned.set()
        pool.shutdown(wait=False, cancel_futures=True)
