"""Running `analyze` or `classify`: into one file, or part by part into a folder."""

from __future__ import annotations

import hashlib
import logging
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, BinaryIO, NamedTuple, TypeAlias

import typer

from flekta.cli import console
from flekta.errors import FlektaError

if TYPE_CHECKING:
    from flekta.datasets import ReadOptions
    from flekta.datasets.parts import InputPart
    from flekta.runtime.output import OutputKind
    from flekta.text.batch import Batch

# A string, since `Path` would drop the slash that asks for a folder.
OutputOrFolder = Annotated[
    str | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        help="Write here, not to standard output. A folder, such as out/, gets a file for each "
        "input file, and a rerun makes only the missing ones.",
    ),
]
# Like `map`, but on all cores or on the cluster.
MapBatches: TypeAlias = "Callable[[Callable[[Batch], Any], Iterable[Batch]], Iterator[Any]]"


@dataclass(frozen=True)
class StreamingJob:
    """What a command does to its input. All of it must pickle, to reach a cluster's workers."""

    description: str  # For the progress bar.
    reading: ReadOptions
    read: Callable[..., Iterator[Batch]]  # `datasets.read`, but for its sources and `options`.
    write: Callable[[Iterable[Batch], BinaryIO, MapBatches], Any]  # May give a report.
    extension: str  # Of the files in a folder of results.
    kind: OutputKind
    settings: object  # What else a result depends on. A rerun compares its `repr`.
    model_file: Path | None = None
    protected: Sequence[Path] = ()  # Further files that no output may replace.


def is_folder(output: str | None) -> bool:
    return bool(output) and (str(output).endswith(("/", os.sep)) or Path(str(output)).is_dir())


def output_file(output: str | None) -> Path | None:
    """The one file that `-o` names, if it does."""
    return Path(output) if output and not is_folder(output) else None


def run_job(
    job: StreamingJob,
    inputs: Sequence[Path] | None,
    output: str | None,
    jobs: int | None,
    scheduler: str | None,
) -> list[Any]:
    """Gives the report of each file that was written."""
    from flekta.runtime.output import open_output
    from flekta.runtime.parallel import ordered_map
    from flekta.text.batch import bursts_of

    if output and is_folder(output):
        return _run_by_parts(job, inputs or (), Path(output), jobs, scheduler)
    batches = job.read(inputs, options=job.reading)
    protected = [*(inputs or ()), job.model_file, *job.protected]
    with open_output(output_file(output), protected, job.kind) as file:
        if not file.isatty():
            batches = console.tracked(batches, job.description, lambda batch: len(batch.texts))

        def map_batches(function: Callable[[Batch], Any], given: Iterable[Batch]) -> Iterator[Any]:
            # A program that writes a line and waits must get its answer before the next is read.
            for burst in bursts_of(given):
                yield from ordered_map(function, burst, jobs, scheduler)
                file.flush()

        return [job.write(batches, file, map_batches)]


class _Task(NamedTuple):
    part: InputPart
    target: Path


class _Outcome(NamedTuple):
    """Of a task."""

    report: Any = None  # What the job's `write` gave, if the part had any document.
    messages: Sequence[str] = ()  # From a worker. On this machine they are shown as they come.


def _run_by_parts(
    job: StreamingJob, inputs: Sequence[Path], folder: Path, jobs: int | None, scheduler: str | None
) -> list[Any]:
    from flekta.runtime.cluster import cluster_map
    from flekta.runtime.parallel import ordered_map, worker_count
    from flekta.runtime.parts import prepare_folder, remove_leftovers, result_names

    parts = _checked_parts(job, inputs, folder)
    names = result_names([part.name for part in parts], job.extension)
    sources = {name: part.path for name, part in zip(names, parts, strict=True)}
    missing = prepare_folder(folder, sources, _settings_of(job))
    tasks = [
        _Task(part, folder.resolve() / name)
        for name, part in zip(names, parts, strict=True)
        if name in missing
    ]
    if scheduler and tasks:
        outcomes = cluster_map(partial(_write_on_worker, job), tasks, scheduler, ahead=len(tasks))
    elif len(tasks) > worker_count(jobs):
        outcomes = ordered_map(partial(_write_part, job, 1), tasks, jobs)
    else:
        outcomes = map(partial(_write_part, job, jobs), tasks)
    reports = []
    with console.progress(job.description, len(tasks)) as advance:
        for report, messages in outcomes:
            for message in messages:
                console.say(message)
            if report is not None:
                reports.append(report)
            advance(1)
    remove_leftovers(folder)
    console.say(
        f"Parts done now: {len(tasks):,}. Already in {folder}: {len(parts) - len(tasks):,}."
    )
    return reports


def _checked_parts(job: StreamingJob, inputs: Sequence[Path], folder: Path) -> list[InputPart]:
    from flekta.datasets.parts import parts_of

    parts = parts_of(inputs)
    if not parts or job.reading.texts or any(part.is_standard_input for part in parts):
        raise FlektaError(
            f"{folder} is a folder, which takes a result for each input file. "
            "Name only files and folders to read, or name a file to write."
        )
    if any(folder.resolve().is_relative_to(path.resolve()) for path in inputs):
        raise FlektaError(f"{folder} is within the inputs. Write the output to another folder.")
    return parts


def _settings_of(job: StreamingJob) -> str:
    model = job.model_file and hashlib.sha256(job.model_file.read_bytes()).hexdigest()
    return repr((job.settings, job.reading, model))


def _write_part(job: StreamingJob, jobs: int | None, task: _Task) -> _Outcome:
    from flekta.runtime.output import atomic_output
    from flekta.runtime.parallel import ordered_map, until_abandoned

    # The reader's messages name a part's folder, and here each is about one file.
    part = replace(task.part, folder=task.part.shown) if task.part.folder else task.part
    batches = until_abandoned(job.read(part, options=job.reading))
    first = next(batches, None)
    if first is None:
        return _Outcome()
    batches = chain([first], batches)
    del first
    with atomic_output(task.target) as file:
        return _Outcome(job.write(batches, file, partial(ordered_map, jobs=jobs)))


def _write_on_worker(job: StreamingJob, task: _Task) -> _Outcome:
    if not task.part.path.exists() or not task.target.parent.is_dir():
        raise FlektaError(
            f"A worker cannot see {task.part.path} or {task.target.parent}. With a folder for -o, "
            "workers read and write the files themselves. Use shared storage, or name one file."
        )
    with _collected_messages() as messages:
        report = _write_part(job, 1, task).report
    return _Outcome(report, messages)


@contextmanager
def _collected_messages() -> Iterator[list[str]]:
    messages: list[str] = []
    thread = threading.get_ident()

    def collect(record: logging.LogRecord) -> bool:
        if record.thread == thread:
            messages.append(record.getMessage())
        return False

    handler = logging.Handler()
    handler.addFilter(collect)
    log = logging.getLogger("flekta")
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield messages
    finally:
        log.removeHandler(handler)
