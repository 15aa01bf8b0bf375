"""Doing requests' work: in batches, and on a thread unless it is over before anyone would notice.

A batch of sixty messages costs less than ten single ones, so the requests that wait at the same
time are answered together. None is held back for others to come.
"""

from __future__ import annotations

import asyncio
import logging
import time
import traceback
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http import HTTPStatus
from itertools import islice
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from starlette.exceptions import HTTPException

from flekta.errors import FlektaError
from flekta.server.settings import MOST_WAITING_REQUESTS
from flekta.text.batch import Batch, Metadata

# The second lets short requests pass a long one. More would only wait for Python's global lock.
_THREADS = 2
# A larger batch is hardly cheaper per text, and a short request should not wait for a long one.
_BATCH_CHARACTERS = 20_000
# Handing work to a thread and back costs a fifth of a message. This much may hold up the loop.
_SECONDS_WITHOUT_A_THREAD = 0.05


class Job(NamedTuple):
    """Requests with equal jobs can share a batch."""

    function: Callable[..., list[bytes]]  # From subject, batch and options to each text's JSON.
    subject: Hashable  # A model or an analyser.
    options: tuple[Any, ...] = ()


class _Request(NamedTuple):
    job: Job
    texts: Sequence[str]
    characters: int
    outcome: asyncio.Future[bytes | Exception]


class _Group(NamedTuple):
    """The requests of one batch."""

    job: Job
    requests: list[_Request]
    characters: int


class _Pace(NamedTuple):
    """What a subject's latest batch took."""

    seconds: float
    characters: int

    def is_quick_for(self, characters: int) -> bool:
        return self.seconds * max(1, characters / self.characters) < _SECONDS_WITHOUT_A_THREAD


class WorkQueue:
    """Used only from the event loop, so its counts need no lock."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(_THREADS, "flekta-request")
        self._on_threads: list[_Group] = []
        self._waiting = 0  # With those that are being worked on.
        self._queued: list[_Request] = []
        self._paces: WeakKeyDictionary[Hashable, _Pace] = WeakKeyDictionary()

    async def answer(self, job: Job, texts: Sequence[str]) -> bytes:
        """`{"results": [...]}`, or at once a refusal if too many requests are waiting."""
        if self._waiting >= MOST_WAITING_REQUESTS:
            detail = f"{MOST_WAITING_REQUESTS} requests are waiting already. Try again shortly."
            raise HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, detail, {"Retry-After": "1"})
        characters = 1 + len(texts) + sum(map(len, texts))
        request = _Request(job, texts, characters, asyncio.get_running_loop().create_future())
        self._queued.append(request)
        self._waiting += 1
        try:
            await asyncio.sleep(0)  # Lets in the requests that arrived with this one.
            if not request.outcome.done():
                self._start_batches()
            outcome = await request.outcome
        finally:
            self._waiting -= 1
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def _start_batches(self) -> None:
        while len(self._on_threads) < _THREADS and (group := self._take_group()):
            pace = self._paces.get(group.job.subject)
            # A thread's work may hold the analyser's lock, which the loop must not wait for.
            is_alone = not self._queued and not self._on_threads
            if is_alone and pace and pace.is_quick_for(group.characters):
                self._deliver(group, *_timed_outcomes(group.requests))
            else:
                self._on_threads.append(group)
                loop = asyncio.get_running_loop()
                running = loop.run_in_executor(self._threads, _timed_outcomes, group.requests)
                running.add_done_callback(partial(self._take_back, group))

    def _take_group(self) -> _Group | None:
        """The oldest request that may start, with those that can join it."""
        # Two small batches of one job would only take turns, and so be slower than one after both.
        held = [own.job for own in self._on_threads if own.characters <= _BATCH_CHARACTERS]
        requests: list[_Request] = []
        characters, left = 0, []
        for request in self._queued:
            if requests:
                has_room = characters + request.characters <= _BATCH_CHARACTERS
                is_taken = has_room and request.job == requests[0].job
            else:
                is_taken = request.job not in held
            if is_taken:
                requests.append(request)
                characters += request.characters
            else:
                left.append(request)
        self._queued = left
        return _Group(requests[0].job, requests, characters) if requests else None

    def _take_back(self, group: _Group, finished: asyncio.Future[Any]) -> None:
        self._on_threads.remove(group)
        self._deliver(group, *finished.result())
        self._start_batches()

    def _deliver(self, group: _Group, outcomes: list[bytes | Exception], seconds: float) -> None:
        self._paces[group.job.subject] = _Pace(seconds, group.characters)
        for request, outcome in zip(group.requests, outcomes, strict=True):
            if not request.outcome.cancelled():
                request.outcome.set_result(outcome)


def _timed_outcomes(requests: list[_Request]) -> tuple[list[bytes | Exception], float]:
    start = time.perf_counter()
    return _outcomes(requests), time.perf_counter() - start


def _outcomes(requests: list[_Request]) -> list[bytes | Exception]:
    """Each request's answer or refusal. A text that fails takes no other request with it."""
    function, subject, options = requests[0].job
    texts: list[str] = []
    ids: list[str] = []
    for request in requests:
        texts += request.texts
        ids += map(str, range(1, len(request.texts) + 1))  # Those that `--text` gives.
    try:
        results = iter(function(subject, Batch(texts, Metadata(ids)), *options))
    except Exception as error:
        if len(requests) > 1:
            return [_outcomes([request])[0] for request in requests]
        return [_refusal_for(error)]
    return [b'{"results": [%b]}' % b", ".join(islice(results, len(own.texts))) for own in requests]


def _refusal_for(error: Exception) -> Exception:
    if isinstance(error, FlektaError):
        return HTTPException(HTTPStatus.UNPROCESSABLE_ENTITY, str(error))
    # The message is not logged. It may quote the user's text, as that of a `KeyError` does.
    frames = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger("flekta").error("A request failed with %s:\n%s", type(error).__name__, frames)
    return HTTPException(HTTPStatus.INTERNAL_SERVER_ERROR, "flekta failed.")
