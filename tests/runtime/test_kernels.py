"""When kernels are compiled, and that no state of the cache or the machine stops a job."""

import os
import subprocess
import sys
import threading
import time
from types import ModuleType
from typing import NamedTuple

import numpy as np
import psutil
import pytest

from flekta.runtime import kernels
from flekta.runtime.kernels import Kernel, compiler, compiling_at_once, loading, subroutine
from flekta.runtime.kernels.compiler_pool import POOL
from flekta.runtime.kernels.dependencies import digest_of

NUMBERS = np.arange(4)
LARGE = 10**7


class Scaled(NamedTuple):
    numbers: np.ndarray
    factor: int


@subroutine
def product(scaled, index):
    return scaled.numbers[index] * scaled.factor


def total(scaled, start=0):
    for index in range(len(scaled.numbers)):
        start += product(scaled, index)
    return start


def is_compiled(kernel):
    return kernel._dispatcher is not None


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(kernels, "_ALWAYS_WAIT", False)
    return tmp_path / "cache"


@pytest.fixture
def compiled(monkeypatch):
    """The jobs that reach a compiler process."""
    jobs, original = [], POOL.compile
    monkeypatch.setattr(POOL, "compile", lambda job: jobs.append(job) or original(job))
    return jobs


def test_short_calls_never_wait_and_soon_run_compiled(monkeypatch):
    may_load, original = threading.Event(), loading.load
    monkeypatch.setattr(loading, "load", lambda *given: may_load.wait(60) and original(*given))
    kernel = Kernel(total)
    assert {kernel.sized(4)(Scaled(NUMBERS, 2)) for _ in range(1000)} == {12}
    assert not is_compiled(kernel)
    may_load.set()
    deadline = time.monotonic() + 60
    while not is_compiled(kernel) and time.monotonic() < deadline:
        time.sleep(0.02)
    monkeypatch.setattr(kernel, "run_plain", None)
    assert kernel.sized(4)(Scaled(NUMBERS, 2), 1) == 13


def test_a_page_of_text_waits_for_the_cache_but_not_for_the_compiler(monkeypatch):
    may_compile, original = threading.Event(), POOL.compile
    monkeypatch.setattr(POOL, "compile", lambda job: may_compile.wait(60) and original(job))
    cold, warm = Kernel(total), Kernel(total)
    assert cold.sized(10**6)(Scaled(NUMBERS, 2)) == 12
    assert not is_compiled(cold)
    may_compile.set()
    assert cold.sized(LARGE)(Scaled(NUMBERS, 2)) == warm.sized(10**6)(Scaled(NUMBERS, 2))
    assert is_compiled(warm)


def test_each_signature_gets_its_own_code_once(compiled):
    for kernel in (Kernel(total), Kernel(total)):
        assert kernel.sized(LARGE)(Scaled(NUMBERS, 2), start=1) == 13
        assert kernel.sized(LARGE)(Scaled(NUMBERS / 8, 2)) == 1.5
        assert kernel.sized(4)(Scaled(NUMBERS, 2)) == kernel.sized(4)(Scaled(NUMBERS, 2), 0) == 12
        assert is_compiled(kernel)
    assert len(compiled) == 2


def test_a_warm_up_waits_for_the_compiler_only_at_its_end(monkeypatch):
    may_compile, original = threading.Event(), POOL.compile
    monkeypatch.setattr(POOL, "compile", lambda job: may_compile.wait(60) and original(job))
    kernel = Kernel(total)
    with compiling_at_once():
        assert kernel.sized(4)(Scaled(NUMBERS, 2)) == 12
        assert not is_compiled(kernel)
        may_compile.set()
    assert is_compiled(kernel)


@pytest.mark.parametrize("damage", [lambda code: b"", lambda code: code[: len(code) // 2]])
def test_a_damaged_cache_is_renewed(cache, compiled, damage):
    Kernel(total).sized(LARGE)(Scaled(NUMBERS, 2))
    (path,) = cache.rglob("*.nbc")
    path.write_bytes(damage(path.read_bytes()))
    assert [Kernel(total).sized(LARGE)(Scaled(NUMBERS, 2)) for _ in range(2)] == [12, 12]
    assert len(compiled) == 2


def test_without_a_cache_the_code_comes_through_the_pipe(cache, monkeypatch):
    cache.write_text("A file where the folder should be, which stops even root.")
    monkeypatch.setattr(compiler, "compile_job", None)
    kernel = Kernel(total)
    assert kernel.sized(LARGE)(Scaled(NUMBERS, 2)) == 12
    assert is_compiled(kernel)


def test_a_kernel_that_cannot_be_compiled_says_why():
    def wrong(numbers):
        return numbers.absent

    with pytest.raises(Exception, match="Unknown attribute 'absent'"):
        Kernel(wrong).sized(LARGE)(NUMBERS)


def test_without_a_python_to_start_this_process_compiles(monkeypatch):
    POOL._stop_idle()
    monkeypatch.setattr(sys, "executable", "")
    kernel = Kernel(total)
    assert kernel.sized(LARGE)(Scaled(NUMBERS, 2)) == 12
    assert is_compiled(kernel)


def test_a_change_in_another_file_renews_the_code():
    def digest(constant="1", body="x", comment=""):
        other = ModuleType("other")
        source = f"{comment}\nA = {constant}\nB = 1\n@subroutine\ndef inner(x): return {body} + A"
        vars(other)["subroutine"] = subroutine
        exec(source, vars(other))
        return digest_of(eval("lambda x: other.inner(x) + other.B", {"other": other}))

    assert digest() == digest(comment="# A remark.\n")
    assert len({digest(), digest("2"), digest("1.0"), digest(body="-x")}) == 4


SCRIPT = """
import sys, time
import numpy as np
from flekta.runtime.kernels import kernel

@kernel
def first(numbers):
    return numbers[0]

print("started", flush=True)
for _ in range(1000):
    first.sized(int(sys.argv[1]))(np.ones(1))
print("numba" in sys.modules, flush=True)
sys.stdin.read()
"""


def start(folder, steps, **variables):
    """A script without a `__main__` guard."""
    (folder / "script.py").write_text(SCRIPT)
    command = [sys.executable, folder / "script.py", str(steps)]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen(command, env=os.environ | {"FLEKTA_COMPILE": ""} | variables, **pipes)


def test_numbas_own_switch_is_heeded(tmp_path):
    process = start(tmp_path, LARGE, NUMBA_DISABLE_JIT="1")
    assert process.communicate(timeout=60) == (b"started\nFalse\n", b"")


@pytest.mark.parametrize("ending", ["exit", "kill"])
def test_no_compiler_outlives_its_parent(tmp_path, ending):
    with start(tmp_path, 1) as process:
        while not (children := psutil.Process(process.pid).children()):
            assert process.poll() is None
            time.sleep(0.02)
        if ending == "kill":
            process.kill()
        output, errors = process.communicate(timeout=60)
    assert (output.count(b"started"), errors) == (1, b"")
    assert ending == "kill" or process.returncode == 0
    deadline = time.monotonic() + 20
    while any(map(is_running, children)):
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
