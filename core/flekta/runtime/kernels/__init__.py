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
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

from flekta.runtime.kernels.numba_lock import EXITING, NUMBA_LOCK
from flekta.runtime.kernels.signatures import signature_of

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
# Within `compiling_at_once`: the requests for machine code that have been made there.
_WARM_UP: ContextVar[list[_Request] | None] = ContextVar("warm_up", default=None)
# Those of a long call, for when the dispatcher turns out to have no machine code for it.
_STEPS: ContextVar[int] = ContextVar("steps", default=0)
# Within `with_fixed_types`: the machine code that each kernel has run there before.
_FIXED: ContextVar[dict[Any, Any] | None] = ContextVar("fixed", default=None)


class Kernel(Generic[P, R]):
    """A loop that `kernel` has marked. Call it as `loop.sized(steps)(arguments)`."""

    _plain_steps_of_all = 0

    def __init__(self, function: Callable[P, R]) -> None:
        self.function = function
        self._plain_steps = 0
        self._dispatcher: Callable[P, R] | None = None  # Finds the code that fits the arguments.
        self._requests: dict[str, _Request] = {}  # By signature.

    def sized(self, steps: int) -> Callable[P, R]:
        """The way to run a job of roughly so many turns of the innermost loop."""
        run: Callable[P, R]
        if self._dispatcher is None or steps >= _SHORT_CALL_STEPS:
            run = partial(self._run, steps)
        elif (fixed := _FIXED.get()) is None:
            run = self._dispatcher
        else:
            run = fixed.get(self) or partial(self._run_and_fix, fixed)
        return run

    def _run(self, steps: int, /, *arguments: Any, **named: Any) -> Any:
        token = _STEPS.set(steps)
        try:
            run: Callable[..., Any] = self._dispatcher or self._run_without_code
            return run(*self._positional(arguments, named))
        finally:
            _STEPS.reset(token)

    def _run_and_fix(self, fixed: dict[Any, Any], /, *arguments: Any, **named: Any) -> Any:
        if len(arguments) == self.function.__code__.co_argcount:
            fixed[self] = self._request(arguments).machine_code
        return self._run(0, *arguments, **named)

    def _run_without_code(self, *arguments: Any) -> Any:
        """Ask for machine code if that pays, and wait for it as long as the job's size allows."""
        steps, warm_up = _STEPS.get(), _WARM_UP.get()
        if self._is_worth_compiling(steps if warm_up is None else _STEPS_WORTH_COMPILING):
            request = self._request(arguments)
            if warm_up is not None:
                warm_up.append(request)
            elif steps >= _LARGE_CALL_STEPS or _ALWAYS_WAIT:
                request.wait()
            else:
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
        with NUMBA_LOCK:
            loading.fall_back(loaded.dispatcher, self._run_without_code)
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

    The calls do not wait for it, so the kernels are compiled side by side, and no lock that their
    callers hold keeps another thread waiting. With `wait`, as when a service warms up, the block
    ends only once all the code is there.
    """
    requests: list[_Request] = []
    token = _WARM_UP.set(requests)
    try:
        yield
    finally:
        _WARM_UP.reset(token)
    if wait:
        for request in requests:
            request.wait()


def with_fixed_types(function: Callable[P, R]) -> Callable[P, R]:
    """The same function, for one that gives each kernel the same types of arguments in every call.

    numba then no longer compares those types, which takes a quarter of the time in which a
    message is analysed. Nothing checks the promise: an array of another layout would be misread.
    """
    machine_code: dict[Any, Any] = {}

    def run(*arguments: P.args, **named: P.kwargs) -> R:
        token = _FIXED.set(machine_code)
        try:
            return function(*arguments, **named)
        finally:
            _FIXED.reset(token)

    return run


def _as_plain(argument: Any) -> Any:
    # A memoryview yields Python's integers, which are quicker than numpy's and never wrap.
    if isinstance(argument, np.ndarray):
        return argument.data
    if isinstance(argument, tuple):
        return tuple.__new__(type(argument), map(_as_plain, argument))
    if isinstance(argument, np.generic):
        return argument.item()
    return argument
