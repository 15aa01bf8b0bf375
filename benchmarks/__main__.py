import argparse
import os
import pkgutil
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks import suites
from benchmarks.harness import Bench
from benchmarks.tables import publish

# The headline is made from the other suites' tables, so it comes last.
NAMES = sorted((m.name for m in pkgutil.iter_modules(suites.__path__)), key="headline".__eq__)

parser = argparse.ArgumentParser(
    "python -m benchmarks", description="Measure flekta and its peers, and renew the docs' tables."
)
parser.add_argument("data", type=Path, help="the data folder; see docs/results/method.md")
parser.add_argument("suites", nargs="*", help=f"some of: {', '.join(NAMES)}; by default, all")
parser.add_argument("--keep", type=Path, help="a folder that keeps peers' models between runs")
arguments = parser.parse_args()
if unknown := set(arguments.suites) - set(NAMES):
    parser.error(f"no such suite: {', '.join(sorted(unknown))}")
if not arguments.data.is_dir():
    parser.error(f"{arguments.data} is not a folder")

# Some machines pin OpenBLAS to a slow kernel, which would handicap whoever uses it most. The
# others would change when loops and source are compiled, and write a line at a time.
for name in (
    "FLEKTA_COMPILE",
    "OPENBLAS_CORETYPE",
    "OPENBLAS_L2_SIZE",
    "PYTHONDONTWRITEBYTECODE",
    "PYTHONUNBUFFERED",
):
    os.environ.pop(name, None)

for name in arguments.suites or NAMES:
    with tempfile.TemporaryDirectory() as scratch:
        kept = arguments.keep or Path(scratch)
        kept.mkdir(parents=True, exist_ok=True)
        bench = Bench(arguments.data.resolve(), Path(scratch), kept.resolve())
        for table in import_module(f"benchmarks.suites.{name}").run(bench):
            print(f"{table.name}\n{table.markdown()}\n", flush=True)
            publish(table)
