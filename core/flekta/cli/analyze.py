"""`flekta analyze`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from enum import StrEnum
from functools import partial
from itertools import chain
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
from flekta.cli.records import RecordFormat, write_records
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
    VERTICAL = "vertical"
    CSV = "csv"
    XLSX = "xlsx"


_WRITERS = {
    AnalysisFormat.TABLE: "flekta.formats.token_table:TokenTableWriter",
    AnalysisFormat.LEMMAS: "flekta.formats.lemmas:LemmaWriter",
    AnalysisFormat.CONLLU: "flekta.formats.conllu.writer:ConlluWriter",
    AnalysisFormat.JSONL: "flekta.formats.jsonl:JsonLinesWriter",
    AnalysisFormat.PARQUET: "flekta.formats.parquet.writer:ParquetWriter",
    AnalysisFormat.VERTICAL: "flekta.formats.vertical:VerticalWriter",
    AnalysisFormat.CSV: "flekta.datasets.token_rows:TokenCsvWriter",
}
_EXTENSIONS = {
    AnalysisFormat.TABLE: "txt",
    AnalysisFormat.LEMMAS: "txt",
    AnalysisFormat.VERTICAL: "vert",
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
    sentence_per_line: Annotated[
        bool,
        typer.Option("--sentence-per-line", help="Take each line of a text as one sentence."),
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
    from flekta.text.documents import Depth

    if to is None and str(output).lower().removesuffix(".gz").endswith((".vert", ".vrt")):
        to = AnalysisFormat.VERTICAL
    form = output_format(to, output_file(output), AnalysisFormat.TABLE)
    if candidates and form not in (AnalysisFormat.TABLE, AnalysisFormat.JSONL):
        raise FlektaError(f"--candidates has no place in {form}. Use --to table or --to jsonl.")
    analyser = load(lang, backend, dictionary)
    depth = Depth.LEMMAS if form is AnalysisFormat.LEMMAS else Depth.CHUNKS
    analyse = partial(_analysed, analyser, depth, candidates, sentence_per_line)
    job = StreamingJob(
        description="Analysing",
        reading=reading,
        read=partial(read, language=analyser.language),
        write=partial(_write, analyse, form),
        extension=_EXTENSIONS.get(form, form),
        kind=LEMMAS if form is AnalysisFormat.LEMMAS else ANALYSES,
        settings=(analyser.identity, form, candidates, sentence_per_line),
        protected=analyser_files(backend, dictionary),
    )
    run_job(job, inputs, output, jobs, scheduler)


def _write(
    analyse: Callable[[Batch], Documents],
    form: AnalysisFormat,
    batches: Iterable[Batch],
    file: BinaryIO,
    map_batches: MapBatches,
) -> None:
    if form is AnalysisFormat.XLSX:
        from flekta.datasets.token_rows import TOKEN_COLUMNS, fitting_one_sheet, token_rows

        rows = chain.from_iterable(
            map(token_rows, fitting_one_sheet(map_batches(analyse, batches)))
        )
        write_records(RecordFormat.XLSX, file, TOKEN_COLUMNS, rows)
        return
    if form is AnalysisFormat.PARQUET and file.isatty():
        raise FlektaError("Parquet is not for a terminal. Name a file with -o.")
    writer = resolve_name(_WRITERS[form])(file)
    for encoded in map_batches(partial(_encoded, analyse, writer.encode), batches):
        writer.write(encoded)
    writer.close()


def _encoded(
    analyse: Callable[[Batch], Documents], encode: Callable[[Documents], Any], batch: Batch
) -> Any:
    return encode(analyse(batch))


def _analysed(
    analyser: Analyser, depth: Depth, candidates: bool, sentence_per_line: bool, batch: Batch
) -> Documents:
    """The tokens and sentences of a file that flekta did not make are kept."""
    from flekta.text.documents import Depth
    from flekta.text.line_sentences import with_a_sentence_per_line

    if batch.stored is not None and batch.stored.identity is None:
        if sentence_per_line:
            raise FlektaError("This CoNLL-U has its own sentences. Leave out --sentence-per-line.")
        given = replace(batch.stored, metadata=batch.metadata)
    elif sentence_per_line:
        given = with_a_sentence_per_line(analyser.analyze(batch, Depth.TOKENS))
    else:
        return analyser.analyze(batch, depth, candidates)
    return analyser.annotate(given, depth, candidates)
