"""Running the tasks of one machine on the workers of a Dask cluster."""

from __future__ import annotations

import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from typing import Any, TypeVar

from flekta.errors import FlektaError

T = TypeVar("T")
R = TypeVar("R")

_CONNECTING_SECONDS = 10
_SECONDS_WITHOUT_WORKERS = 60  # After so long, the run is given up.


def cluster_map(
    function: Callable[[T], R], items: Iterable[T], address: str, ahead: int = 0
) -> Iterator[R]:
    """Like `map`. It sends enough items ahead to keep all workers busy, or `ahead` if more."""
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise FlektaError('--scheduler needs Dask. Run: pip install "dask[distributed]"') from error
    try:
        client = Client(address, set_as_default=False, timeout=_CONNECTING_SECONDS)
    except (OSError, ValueError) as error:
        raise FlektaError(f"No Dask scheduler answers at {address}: {error}") from error
    with client:
        # As bytes, Dask passes them on without searching them for tasks. As a task rather than
        # scattered data, the function outlives the worker that held it.
        loaded = client.submit(pickle.loads, pickle.dumps(function), pure=False)
        ahead = max(ahead, 2 * sum(client.nthreads().values()) + 2)
        pending: deque[Any] = deque()
        try:
            for item in items:
                pending.append(client.submit(_call, loaded, pickle.dumps(item), pure=False))
                if len(pending) > ahead:
                    yield _result(client, pending.popleft())
            while pending:
                yield _result(client, pending.popleft())
        except (KilledWorker, CancelledError) as error:
            raise FlektaError(f"The cluster at {address} lost the work: {error}") from error


def _call(function: Callable[[T], R], item: bytes) -> R:
    return function(pickle.loads(item))


def _result(client: Any, future: Any) -> Any:
    while True:
        had_workers = future.done() or client.nthreads()
        try:
            return future.result(timeout=_SECONDS_WITHOUT_WORKERS)
        except TimeoutError:
            if future.done():
                raise
            if not had_workers and not client.nthreads():
                raise FlektaError(
                    "The cluster has no workers. Start one: dask worker ADDRESS"
                ) from None
