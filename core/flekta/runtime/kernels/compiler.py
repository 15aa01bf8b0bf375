"""Turning a kernel into machine code with numba, as a rule in a process of its own."""

from __future__ import annotations

import gc
import os
import pickle
import sys
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import IO, Any, NamedTuple

from flekta.runtime.kernels.dependencies import digest_of, subroutines_of

# Kernels allocate nothing, so they can do without reference counts, which slow every call.
_OPTIONS = {"_nrt": False, "no_cfunc_wrapper": True}
SETTINGS = (1, _OPTIONS)  # Raise the number with any change to how machine code is made.

_LENGTH_BYTES = 8
_registered: set[Callable[..., Any]] = set()


class Compilation(NamedTuple):
    function: Callable[..., Any]
    types: tuple[Any, ...]  # numba's types of the arguments.
    digest: str  # Of the code as the caller has it.


def compile_job(job: Compilation) -> bytes:
    """The machine code, as numba itself would store it."""
    from numba import njit
    from numba.core.serialize import dumps
    from numba.extending import register_jitable

    for subroutine in subroutines_of(job.function):
        if subroutine not in _registered:
            register_jitable(forceinline=True, **_OPTIONS)(subroutine)
            _registered.add(subroutine)
    dispatcher = njit(job.function, nogil=True, **_OPTIONS)
    dispatcher.compile(job.types)
    result = dispatcher.overloads[job.types]
    if result.library.has_dynamic_globals:
        raise TypeError(f"The kernel {job.function.__name__} reads a large global. Pass it in.")
    return bytes(dumps(result._replace(type_annotation=None)._reduce()))


def send(pipe: IO[bytes], message: bytes) -> None:
    unsent = memoryview(len(message).to_bytes(_LENGTH_BYTES) + message)
    while unsent:
        unsent = unsent[pipe.write(unsent) :]


def receive(pipe: IO[bytes]) -> bytes:
    """Raises `EOFError` once the other process has gone."""
    return _read(pipe, int.from_bytes(_read(pipe, _LENGTH_BYTES)))


def _read(pipe: IO[bytes], size: int) -> bytes:
    content = b""
    while len(content) < size:
        piece = pipe.read(size - len(content))
        if not piece:
            raise EOFError
        content += piece
    return content


def serve() -> None:
    """The compiler process: jobs on standard input, machine code on standard output."""
    answers = os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(2, 1)  # A module that prints when imported must not garble the answers.
    jobs: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=[jobs], daemon=True).start()
    gc.disable()  # It would take a fifth of the time, and the process is short-lived.
    sys.modules["scipy"] = None  # type: ignore[assignment]  # numba would import it for BLAS.
    while True:
        job = pickle.loads(jobs.get())
        if digest_of(job.function) != job.digest:
            sys.exit("The source has changed since the caller imported it.")
        send(answers, compile_job(job))


def _listen(jobs: SimpleQueue[bytes]) -> None:
    """However the parent ends, its pipe closes, and this process ends in mid-job."""
    try:
        with os.fdopen(os.dup(0), "rb", buffering=0) as pipe:
            while True:
                jobs.put(receive(pipe))
    finally:
        os._exit(0)
