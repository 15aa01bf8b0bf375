"""Loops that will not vectorise: compiled for large jobs, run as they stand for small ones.

Loading numba costs more than analysing a page of text, so a kernel runs as plain Python until it
has had enough work to repay that. Both ways must give one result. So a kernel takes numbers,
arrays and named tuples of them, allocates nothing, reads arrays only by index and `len`, and
computes with integers that fit 63 bits or with float64.
"""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar, cast

import numpy as np

P = ParamSpec("P")
R = TypeVar("R")

# About as many turns of a plain loop as take the time in which numba loads.
_STEPS_WORTH_COMPILING = 1_000_000
# Whoever sends hundreds of short texts one by one will send more, and minds each one's delay.
_STEPS_PER_CALL = 5_000

# Kernels allocate nothing, so they can do without reference counts, which slow every call.
_OPTIONS = {"_nrt": False, "no_cfunc_wrapper": True}

_lock = threading.Lock()
_unregistered: list[Callable[..., Any]] = []


class Kernel(Generic[P, R]):
    """Call it as `kernel.sized(steps)(arguments)`. Compiled, it releases the GIL."""

    def __init__(self, function: Callable[P, R]) -> None:
        self._function = function
        self._dispatcher: Any = None
        self._steps = 0

    def sized(self, steps: int) -> Callable[P, R]:
        """The way to run a job of roughly so many turns of the innermost loop."""
        self._steps += steps + _STEPS_PER_CALL
        if self._steps >= _STEPS_WORTH_COMPILING or ("numba" in sys.modules and self._is_on_disk):
            return cast("Callable[P, R]", self._compiled())
        return self._interpret

    def _compiled(self) -> Any:
        with _lock:
            if self._dispatcher is None:
                self._dispatcher = _dispatcher_of(self._function)
            return self._dispatcher

    @cached_property
    def _is_on_disk(self) -> bool:
        """Once numba is loaded, what an earlier run has compiled costs next to nothing."""
        folder = self._compiled().stats.cache_path
        return bool(folder) and any(Path(folder).glob(f"*.{self._function.__name__}-*.nbi"))

    def _interpret(self, *args: P.args, **kwargs: P.kwargs) -> R:
        function: Callable[..., R] = self._function
        return function(*map(_as_plain, args), **kwargs)


def kernel(function: Callable[P, R]) -> Kernel[P, R]:
    """Mark a loop as a kernel."""
    return Kernel(function)


def subroutine(function: Callable[P, R]) -> Callable[P, R]:
    """Mark a function that kernels call.

    Keep it in their file: numba renews a cached kernel only when that file changes.
    """
    _unregistered.append(function)
    return function


def _as_plain(argument: Any) -> Any:
    # A memoryview yields Python's integers, which are quicker than numpy's and never wrap.
    if isinstance(argument, np.ndarray):
        return argument.data
    if isinstance(argument, tuple):
        return tuple.__new__(type(argument), map(_as_plain, argument))
    return argument


def _dispatcher_of(function: Callable[..., Any]) -> Any:
    """It compiles, or reads its cache, at the first call."""
    from numba import njit
    from numba.extending import register_jitable

    while _unregistered:
        register_jitable(forceinline=True, **_OPTIONS)(_unregistered.pop())
    try:
        compiled = njit(function, nogil=True, cache=True, **_OPTIONS)
    except RuntimeError:  # Neither the package's folder nor the home folder is writable.
        compiled = njit(function, nogil=True, **_OPTIONS)
    # Before reading its cache numba imports its whole compiler, 0.3 s that kernels do not need.
    with suppress(AttributeError):
        compiled._cache.load_overload = compiled._cache._load_overload
    return compiled
