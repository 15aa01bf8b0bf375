"""Loops that will not vectorise: plain Python at first, machine code once that pays.

Loading numba costs more than analysing a page of text, so kernels run as they stand until they
have had enough work to repay it. Machine code is then fetched on another thread, from the cache
or from a compiler process. Short calls go on running plain meanwhile. A longer call waits for the
cache, and only a large one for the compiler.

- `signatures` tells apart the argument types that need machine code of their own.
- `dependencies` finds what a kernel reaches, and so when its machine code is stale.
- `loading` gets machine code from `cache`, or from `compiler_pool`, whose processes run `compiler`.
"""

from __future__ import annotations

import inspect
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any, Generic, Literal, ParamSpec, TypeVar, cast

import numpy as np

from flekta.runtime.kernels.numba_lock import EXITING, NUMBA_LOCK
from flekta.runtime.kernels.signatures import SignatureMissingError, signature_of

P = ParamSpec("P")
R = TypeVar("R")

# About as many turns of a plain loop as take the time in which numba loads.
_STEPS_WORTH_COMPILING = 1_000_000
# Whoever sends hundreds of short texts one by one will send more, and minds each one's delay.
_STEPS_PER_CALL = 2_000
# A kernel that is called a few times on next to nothing never repays its compilation.
_LEAST_STEPS_OF_A_KERNEL = 20_000
# A call of fewer steps takes under 50 ms as plain Python, so it only pauses for machine code.
_SHORT_CALL_STEPS = 200_000
# A call of fewer, as for a page of new words, takes under a second and need not be compiled.
_LARGE_CALL_STEPS = 2_000_000
# A short call pauses so long while the cache is being read. The reading thread gives up the GIL at
# each of a thousand files, and beside a busy caller would wait 5 ms each time to get it back.
_PAUSE_SECONDS = 0.002

_JIT_DISABLED = os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")
# For test suites and other short-lived processes, which end before a background compiler does.
_ALWAYS_WAIT = os.environ.get("FLEKTA_COMPILE") == "wait"
_WARM_UP: ContextVar[Literal["wait", "request"] | None] = ContextVar("warm_up", default=None)


class Kernel(Generic[P, R]):
    """A loop that `kernel` has marked. Call it as `loop.sized(steps)(arguments)`."""

    _plain_steps_of_all = 0

    def __init__(self, function: Callable[P, R]) -> None:
        self.function = function
        self._plain_steps = 0
        self._dispatcher: Any = None  # Calls the machine code that fits the arguments.
        self._requests: dict[str, _Request] = {}  # By signature.
        self._run_short = cast("Callable[P, R]", partial(self._run, 0))

    def sized(self, steps: int) -> Callable[P, R]:
        """The way to run a job of roughly so many turns of the innermost loop."""
        if self._dispatcher is not None and steps < _SHORT_CALL_STEPS:
            return self._run_short
        return cast("Callable[P, R]", partial(self._run, steps))

    def _run(self, steps: int, /, *arguments: Any, **named: Any) -> Any:
        if self._dispatcher is not None and not named:
            try:
                return self._dispatcher(*arguments)
            except SignatureMissingError:
                pass
        arguments = self._positional(arguments, named)
        warm_up = _WARM_UP.get()
        if self._is_worth_compiling(_STEPS_WORTH_COMPILING if warm_up else steps):
            request = self._request(arguments)
            is_large = steps >= _LARGE_CALL_STEPS or _ALWAYS_WAIT
            if warm_up == "wait" or (is_large and not warm_up):
                request.wait()
            elif not warm_up:
                request.cache_is_read.wait(_PAUSE_SECONDS if steps < _SHORT_CALL_STEPS else None)
            if request.machine_code is not None:
                return request.machine_code(*arguments)
        return self.run_plain(*arguments)

    def run_plain(self, *arguments: Any) -> Any:
        """Run the Python source, whatever the size of the job."""
        function: Callable[..., Any] = self.function
        return function(*map(_as_plain, arguments))

    def run_compiled(self, *arguments: Any) -> Any:
        """Run machine code, whatever the size of the job."""
        request = self._request(arguments)
        request.wait()
        if request.machine_code is None:
            return self.run_plain(*arguments)
        return request.machine_code(*arguments)

    def _positional(self, arguments: tuple[Any, ...], named: dict[str, Any]) -> tuple[Any, ...]:
        if len(arguments) == self.function.__code__.co_argcount and not named:
            return arguments
        bound = inspect.signature(self.function).bind(*arguments, **named)
        bound.apply_defaults()
        return bound.args

    def _is_worth_compiling(self, steps: int) -> bool:
        self._plain_steps += steps + _STEPS_PER_CALL
        Kernel._plain_steps_of_all += steps + _STEPS_PER_CALL
        return (
            not _JIT_DISABLED
            and not EXITING.is_set()
            and Kernel._plain_steps_of_all >= _STEPS_WORTH_COMPILING
            and self._plain_steps >= _LEAST_STEPS_OF_A_KERNEL
        )

    def _request(self, arguments: tuple[Any, ...]) -> _Request:
        signature = signature_of(arguments)
        request = self._requests.get(signature)
        if request is not None and request.was_lost_in_a_fork():
            del self._requests[signature]
            request = None
        if request is None:
            new = _Request()
            request = self._requests.setdefault(signature, new)
            if request is new:
                request.start(partial(self._load, arguments, request.cache_is_read.set))
        return request

    def _load(
        self, arguments: tuple[Any, ...], on_miss: Callable[[], None]
    ) -> Callable[..., Any] | None:
        with NUMBA_LOCK:
            from flekta.runtime.kernels import loading

        loaded = loading.load(self.function, arguments, on_miss)
        if loaded is None:
            return None
        self._dispatcher = loaded.dispatcher
        return loaded.machine_code


class _Request:
    """One kernel's machine code for one signature, on its way."""

    def __init__(self) -> None:
        self.machine_code: Callable[..., Any] | None = None
        self.cache_is_read = threading.Event()  # The code has come from there, or will not.
        self._error: Exception | None = None
        self._done = threading.Event()
        self._process = os.getpid()

    def start(self, load: Callable[[], Callable[..., Any] | None]) -> None:
        # A daemon thread, since a program that has done its work must not wait for the compiler.
        thread = threading.Thread(target=self._serve, args=[load], name="flekta-jit", daemon=True)
        try:
            thread.start()
        except RuntimeError:  # The system allows no more threads, or Python is shutting down.
            self._serve(load)

    def _serve(self, load: Callable[[], Callable[..., Any] | None]) -> None:
        try:
            self.machine_code = load()
        except Exception as error:
            self._error = error
        finally:
            self._done.set()
            self.cache_is_read.set()

    def wait(self) -> None:
        """Raises numba's error for a kernel that cannot be compiled."""
        if not self._done.is_set():
            self._done.wait()
        if self._error is not None:
            raise self._error

    def was_lost_in_a_fork(self) -> bool:
        return not self._done.is_set() and self._process != os.getpid()


def kernel(function: Callable[P, R]) -> Kernel[P, R]:
    """Mark a loop to be compiled by numba once it has had enough work.

    Until then it runs as plain Python, and both ways must give one result. So a kernel takes
    numbers, arrays and named tuples of them, allocates nothing, reads arrays only by index and
    `len`, and computes with integers that fit 63 bits or with float64. Compiled, it releases
    the GIL.

    Parameters
    ----------
    function : callable
        The loop. Any function of yours that it calls must be marked with `subroutine`.

    Returns
    -------
    Kernel
        Call it as `loop.sized(steps)(arguments)`, where `steps` is roughly the number of turns
        of the innermost loop.

    Examples
    --------
    >>> from flekta.plugin import code_points, kernel
    >>> @kernel
    ... def count_spaces(letters):
    ...     spaces = 0
    ...     for position in range(len(letters)):
    ...         if letters[position] == 32:
    ...             spaces += 1
    ...     return spaces
    >>> letters = code_points("Kočky spaly na gauči.")
    >>> count_spaces.sized(len(letters))(letters)
    3
    """
    return Kernel(function)


def subroutine(function: Callable[P, R]) -> Callable[P, R]:
    """Mark a function that kernels call. It follows their rules, and may be in any module.

    Parameters
    ----------
    function : callable
        The function to compile into each kernel that calls it.

    Returns
    -------
    callable
        The same function, which Python can still call.

    Examples
    --------
    >>> from flekta.plugin import subroutine
    >>> @subroutine
    ... def is_digit(code):
    ...     return 48 <= code <= 57
    >>> is_digit(ord("7"))
    True
    """
    vars(function)["is_subroutine"] = True
    return function


@contextmanager
def compiling_at_once(wait: bool = True) -> Iterator[None]:
    """Within it, each kernel that this thread calls asks for its machine code, however small.

    A service waits, so that its first request is fast. A large job first runs a few words without
    waiting, so that its kernels are compiled side by side rather than one after another.
    """
    token = _WARM_UP.set("wait" if wait else "request")
    try:
        yield
    finally:
        _WARM_UP.reset(token)


def _as_plain(argument: Any) -> Any:
    # A memoryview yields Python's integers, which are quicker than numpy's and never wrap.
    if isinstance(argument, np.ndarray):
        return argument.data
    if isinstance(argument, tuple):
        return tuple.__new__(type(argument), map(_as_plain, argument))
    if isinstance(argument, np.generic):
        return argument.item()
    return argument
