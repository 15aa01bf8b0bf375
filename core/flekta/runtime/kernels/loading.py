"""Bringing a kernel's machine code into this process. Runs on a background thread."""

from __future__ import annotations

import pickle
import sys
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from flekta.runtime.kernels import compiler
from flekta.runtime.kernels.cache import CacheEntry
from flekta.runtime.kernels.compiler_pool import POOL
from flekta.runtime.kernels.dependencies import digest_of
from flekta.runtime.kernels.numba_lock import NUMBA_LOCK
from flekta.runtime.kernels.signatures import signature_of


class Loaded(NamedTuple):
    machine_code: Callable[..., Any]  # Only for arguments of the signature that was asked for.
    dispatcher: Callable[..., Any]  # For any arguments. See `fall_back`.


def load(
    function: Callable[..., Any], arguments: tuple[Any, ...], on_miss: Callable[[], None]
) -> Loaded | None:
    """From the cache, or else newly compiled. `None` where numba's own settings forbid that."""
    with NUMBA_LOCK:
        import numba
        from numba.core.registry import cpu_target

        if numba.config.DISABLE_JIT:
            return None
        types = tuple(map(numba.typeof, arguments))
        platform = sys.version, numba.__version__, cpu_target.target_context.codegen().magic_tuple()
        digest = digest_of(function)
        key = digest, signature_of(arguments), types, platform, compiler.SETTINGS
        entry = CacheEntry(function, repr(key))
        code = entry.read()
    if code is None:
        on_miss()
        code = _compile(compiler.Compilation(function, types, digest), entry)
    with NUMBA_LOCK:
        return _link(function, types, code)


def _compile(job: compiler.Compilation, entry: CacheEntry) -> bytes:
    with entry.reserved():
        code = entry.read()
        if code is None:
            code = POOL.compile(job)
        if code is None:  # No process could be started, or the kernel has an error to show.
            with NUMBA_LOCK:
                code = compiler.compile_job(job)
        entry.write(code)
    return code


def _link(function: Callable[..., Any], types: tuple[Any, ...], code: bytes) -> Loaded:
    from numba.core.compiler import CompileResult
    from numba.core.compiler_lock import global_compiler_lock

    with global_compiler_lock:
        dispatcher = _dispatcher_of(function)
        if types not in dispatcher.overloads:  # To numba, `int` and `np.int64` are one type.
            result = CompileResult._rebuild(dispatcher.targetctx, *pickle.loads(code))
            # A named tuple that a script defines is a new class in each run.
            signature = result.signature.replace(args=types)
            dispatcher.add_overload(result._replace(signature=signature))
    return Loaded(dispatcher.overloads[types].entry_point, dispatcher)


@cache
def _dispatcher_of(function: Callable[..., Any]) -> Any:
    """numba's chooser among signatures."""
    import numba

    return numba.njit(function)


def fall_back(dispatcher: Any, run: Callable[..., Any]) -> None:
    """Where the dispatcher would compile for new types of arguments, it calls `run` instead."""
    from numba.core.dispatcher import OmittedArg

    def with_defaults(*arguments: Any) -> Any:
        return run(*(own.value if isinstance(own, OmittedArg) else own for own in arguments))

    dispatcher._compile_for_args = lambda *_: with_defaults
