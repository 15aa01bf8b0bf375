"""The lock that background threads hold while they import or call numba.

A fork and the interpreter's exit both wait for it. A child would hang on a half-imported module,
and a thread inside LLVM would crash the shutdown.
"""

from __future__ import annotations

import atexit
import threading

from flekta.runtime.locks import fork_safe_lock

NUMBA_LOCK = fork_safe_lock()
EXITING = threading.Event()


@atexit.register
def keep_locked() -> None:
    """Stop background work for good. Kernels without machine code run plain from now on."""
    EXITING.set()
    NUMBA_LOCK.__enter__()
