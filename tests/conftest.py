import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Or each test process would start a compiler of its own in the background.
os.environ.setdefault("FLEKTA_COMPILE", "wait")
# No test may see the languages that the user has installed.
os.environ["FLEKTA_LANGUAGES"] = str(Path(__file__).with_name("no installed languages"))

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def fixed_types_are_fixed():
    """Within `with_fixed_types`, a kernel must get one signature, whether or not it is compiled."""
    from flekta.runtime import kernels

    sized = kernels.Kernel.sized
    is_writable = re.compile(r"(?<= C )(True|False)")  # Machine code that only reads cannot tell.

    def checked(kernel, steps):
        fixed, run = kernels._FIXED.get(), sized(kernel, steps)

        def check_and_run(*arguments):
            signature = is_writable.sub("", kernels.signature_of(arguments))
            first = fixed.setdefault((kernel, "signature"), signature)
            assert signature == first, f"{kernel.function.__name__} got {first}, then {signature}"
            return run(*arguments)

        return run if fixed is None else check_and_run

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(kernels.Kernel, "sized", checked)
        yield


@pytest.fixture(scope="session")
def samples():
    return Path(__file__).parent.parent / "corpora"


@pytest.fixture(scope="session")
def cli():
    """Runs the real command, and checks its exit status and that it printed no traceback."""

    def run(*arguments, status=0, **options):
        command = [sys.executable, "-m", "flekta", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
        assert "Traceback" not in done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run
