"""The processes that compile kernels, so that the caller keeps its GIL and its memory.

They are plain subprocesses that talk through pipes. So they need no `__main__` guard and no
writable folder, and they end when their parent does.
"""

from __future__ import annotations

import atexit
import os
import subprocess
import sys
import threading
from pathlib import Path

from flekta.runtime.kernels import compiler
from flekta.runtime.kernels.numba_lock import NUMBA_LOCK, keep_locked

_MOST_PROCESSES = 2  # Each takes some 200 MB, and repeats numba's start-up.
_IDLE_SECONDS = 5.0  # A job's kernels are asked for one after another, with work in between.
_PROGRAM = "from flekta.runtime.kernels.compiler import serve; serve()"


class CompilerPool:
    def __init__(self) -> None:
        self._places = threading.Semaphore(min(_MOST_PROCESSES, os.cpu_count() or 1))
        self._processes: list[subprocess.Popen[bytes]] = []
        self._idle: list[subprocess.Popen[bytes]] = []
        self._timer: threading.Timer | None = None

    def compile(self, job: compiler.Compilation) -> bytes | None:
        """`None` if no process could do it."""
        with self._places:
            try:
                with NUMBA_LOCK:
                    from numba.core.serialize import dumps

                    message = dumps(job)
                    process = self._idle.pop() if self._idle else self._start()
            except Exception:  # Pickling fails in many ways, and a sandbox may forbid processes.
                return None
            assert process.stdin and process.stdout
            try:
                compiler.send(process.stdin, message)
                code = compiler.receive(process.stdout)
            except (EOFError, OSError, ValueError):
                self._stop(process)
                return None
            self._rest(process)
            return code

    def _start(self) -> subprocess.Popen[bytes]:
        # In a frozen program or under uWSGI, `sys.executable` is the program itself.
        if not Path(sys.executable).name.lower().startswith("python"):
            raise OSError("There is no Python to start.")
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", _PROGRAM],
            bufsize=0,  # A buffer has a lock, which a fork could leave held.
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            start_new_session=True,  # Ctrl-C is for the parent to handle.
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._processes.append(process)
        return process

    def _rest(self, process: subprocess.Popen[bytes]) -> None:
        with NUMBA_LOCK:
            self._idle.append(process)
            if self._timer is not None:
                self._timer.cancel()
            self._timer = threading.Timer(_IDLE_SECONDS, self._stop_idle)
            self._timer.daemon = True
            self._timer.start()

    def _stop_idle(self) -> None:
        with NUMBA_LOCK:
            while self._idle:
                self._stop(self._idle.pop())

    def _stop(self, process: subprocess.Popen[bytes]) -> None:
        with NUMBA_LOCK, process:  # Leaving the block closes the pipes and reaps the process.
            process.kill()
            self._processes.remove(process)

    def close(self) -> None:
        keep_locked()
        for process in self._processes:
            process.kill()
            process.wait()

    def disown(self) -> None:
        """In a forked child, whose copies of the pipes would keep the parent's compilers alive."""
        for process in self._processes:
            assert process.stdin and process.stdout
            process.stdin.close()
            process.stdout.close()
            process.returncode = 0
        CompilerPool.__init__(self)


POOL = CompilerPool()
atexit.register(POOL.close)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=POOL.disown)
