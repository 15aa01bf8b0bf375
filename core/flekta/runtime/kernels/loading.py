"""Bringing a kernel's machine code into this process. Runs on a background thread."""

from __future__ import annotations

import pickle
import sys
from collections.abc import Callable
from typing import Any, cast

from flekta.runtime.kernels import compiler
from flekta.runtime.kernels.cache import CacheEntry
from flekta.runtime.kernels.compiler_pool import POOL
from flekta.runtime.kernels.dependencies import digest_of, digest_of_compiler
from flekta.runtime.kernels.numba_lock import NUMBA_LOCK
from flekta.runtime.kernels.signatures import signature_of


def load(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Callable[..., Any] | None:
    """The kernel's `codegen.entry`. `None` where numba's own settings forbid compiling."""
    with NUMBA_LOCK:
        import numba
        from numba.core.registry import cpu_target

        if numba.config.DISABLE_JIT:
            return None
        types = tuple(map(numba.typeof, arguments))
        processor = cpu_target.target_context.codegen().magic_tuple()
        tools = sys.version, numba.__version__, numba.config.BOUNDSCHECK, digest_of_compiler()
        digest = digest_of(function)
        key = digest, signature_of(arguments), types, processor, tools
        entry = CacheEntry(function, repr(key))
        code = entry.read()
    code = code or _compile(compiler.Job(function, types, digest), entry)
    with NUMBA_LOCK:
        return _link(code)


def _compile(job: compiler.Job, entry: CacheEntry) -> bytes:
    with entry.reserved():
        code = entry.read()
        if code is None:
            code = POOL.compile(job)
        if code is None:  # No process could be started, or the kernel has an error to show.
            with NUMBA_LOCK:
                code = compiler.compile_job(job)
        entry.write(code)
    return code


def _link(code: bytes) -> Callable[..., Any]:
    from numba.core.compiler import CompileResult
    from numba.core.compiler_lock import global_compiler_lock
    from numba.core.registry import cpu_target

    with global_compiler_lock:
        result = CompileResult._rebuild(cpu_target.target_context, *pickle.loads(code))
    return cast("Callable[..., Any]", result.entry_point)
