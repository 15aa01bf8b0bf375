"""`flekta analyze`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from enum import StrEnum
from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Annotated, Any, BinaryIO

import typer

from flekta.cli.jobs import MapBatches, OutputOrFolder, StreamingJob, output_file, run_job
from flekta.cli.options import (
    BackendName,
    Dictionary,
    Jobs,
    Lang,
    Scheduler,
    analyser_files,
    output_format,
)
from flekta.cli.reading import Inputs, with_reading
from flekta.datasets import ReadOptions
from flekta.errors import FlektaError

if TYPE_CHECKING:
    from flekta.analysis.analyser import Analyser
    from flekta.text.batch import Batch
    from flekta.text.documents import Depth, Documents


class AnalysisFormat(StrEnum):
    TABLE = "table"
    LEMMAS = "lemmas"
    CONLLU = "conllu"
    JSONL = "jsonl"
    PARQUET = "parquet"


_WRITERS = {
    AnalysisFormat.TABLE: "flekta.formats.terminal:TokenTableWriter",
    AnalysisFormat.LEMMAS: "flekta.formats.lemmas:LemmaWriter",
    AnalysisFormat.CONLLU: "flekta.formats.conllu.writer:ConlluWriter",
    AnalysisFormat.JSONL: "flekta.formats.jsonl:JsonLinesWriter",
    AnalysisFormat.PARQUET: "flekta.formats.parquet.writer:ParquetWriter",
}


@with_reading
def analyze(
    inputs: Inputs = None,
    *,
    lang: Lang,
    to: Annotated[
        AnalysisFormat | None,
        typer.Option(help="By default, the extension of -o, or else a table."),
    ] = None,
    output: OutputOrFolder = None,
    candidates: Annotated[
        bool, typer.Option("--candidates", help="Show every analysis, the chosen one marked.")
    ] = False,
    backend: BackendName = None,
    dictionary: Dictionary = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    reading: ReadOptions,
) -> None:
    """Find each word's lemma, tags and chunk.

    Example: flekta analyze --lang cs --text "Kočky spaly na gauči."
    """
    from flekta import load
    from flekta.datasets import read
    from flekta.formats.recognition import ANALYSES, LEMMAS

    form = output_format(to, output_file(output), AnalysisFormat.TABLE)
    if candidates and form not in (AnalysisFormat.TABLE, AnalysisFormat.JSONL):
        raise FlektaError(f"--candidates has no place in {form}. Use --to table or --to jsonl.")
    analyser = load(lang, backend, dictionary)
    job = StreamingJob(
        description="Analysing",
        reading=reading,
        read=partial(read, language=analyser.language),
        write=partial(_write, analyser, form, candidates),
        extension="txt" if form in (AnalysisFormat.TABLE, AnalysisFormat.LEMMAS) else form,
        kind=LEMMAS if form is AnalysisFormat.LEMMAS else ANALYSES,
        settings=(analyser.identity, form, candidates),
        protected=analyser_files(backend, dictionary),
    )
    run_job(job, inputs, output, jobs, scheduler)


def _write(
    analyser: Analyser,
    form: AnalysisFormat,
    candidates: bool,
    batches: Iterable[Batch],
    file: BinaryIO,
    map_batches: MapBatches,
) -> None:
    from flekta.text.documents import Depth

    if form is AnalysisFormat.PARQUET and file.isatty():
        raise FlektaError("Parquet is not for a terminal. Name a file with -o.")
    writer = resolve_name(_WRITERS[form])(file)
    depth = Depth.LEMMAS if form is AnalysisFormat.LEMMAS else Depth.CHUNKS
    work = partial(_encoded, analyser, depth, candidates, writer.encode)
    for encoded in map_batches(work, batches):
        writer.write(encoded)
    writer.close()


def _encoded(
    analyser: Analyser,
    depth: Depth,
    candidates: bool,
    encode: Callable[[Documents], Any],
    batch: Batch,
) -> Any:
    """The tokens of a file that flekta did not make are kept."""
    if batch.stored is not None and batch.stored.identity is None:
        given = replace(batch.stored, metadata=batch.metadata)
        return encode(analyser.annotate(given, depth, candidates))
    return encode(analyser.analyze(batch, depth, candidates))
