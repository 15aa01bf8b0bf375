"""A lock that is safe to hold while another thread forks, as gunicorn and multiprocessing do."""

from __future__ import annotations

import os
import threading
import time
from contextlib import AbstractContextManager
from typing import Any
from weakref import WeakSet

# A lock that is busy for longer may be waiting for the very thread that wants to fork.
_LONGEST_WAIT_SECONDS = 20.0

_locks: WeakSet[Any] = WeakSet()
_registry_lock: Any = threading.RLock()
_forking = threading.local()


def fork_safe_lock() -> AbstractContextManager[bool]:
    """A re-entrant lock. A fork waits until it is free, so the child sees no half-made change.

    Returns
    -------
    context manager
        Use it in place of `threading.Lock()`.

    Examples
    --------
    >>> from flekta.plugin import fork_safe_lock
    >>> lock, seen = fork_safe_lock(), set()
    >>> with lock:
    ...     seen.add("kočka")
    """
    lock = threading.RLock()
    with _registry_lock:
        _locks.add(lock)
    return lock


def _acquire_all() -> None:
    """Never waits for one lock while it holds another, so the order of locks does not matter."""
    deadline = time.monotonic() + _LONGEST_WAIT_SECONDS
    _forking.held = held = list[Any]()
    while True:
        with _registry_lock:
            busy = None
            for lock in [_registry_lock, *_locks]:
                if lock.acquire(blocking=False):
                    held.append(lock)
                else:
                    busy = lock
        remaining = deadline - time.monotonic()
        if busy is None or remaining <= 0:
            return
        _release_all()
        if busy.acquire(timeout=remaining):
            held.append(busy)


def _release_all() -> None:
    while _forking.held:
        _forking.held.pop().release()


def _release_in_child() -> None:
    _release_all()
    for lock in _locks:
        if lock.acquire(blocking=False):
            lock.release()
        else:  # Its owner is a thread that the child does not have.
            lock._at_fork_reinit()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_acquire_all, after_in_parent=_release_all, after_in_child=_release_in_child
    )
