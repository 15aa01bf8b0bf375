"""Telling a file's format, and handing it to that format's reader."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import PurePath

from flekta.datasets.options import FORMATS
from flekta.datasets.readers.csv import layout_of, read_delimited
from flekta.datasets.readers.json import read_json
from flekta.datasets.readers.plain import FASTTEXT_LABEL, read_fasttext, read_lines, read_text
from flekta.datasets.readers.tables import batches_of_tables
from flekta.datasets.readers.xlsx import read_workbook
from flekta.datasets.source import Source
from flekta.errors import FlektaError
from flekta.text.batch import Batch
from flekta.text.decoding import NotTextError

_EXTENSIONS = {
    **{name: name for name in FORMATS if name != "text"},
    "tab": "tsv",
    "ndjson": "jsonl",
    "xlsm": "xlsx",
    "conll": "conllu",
    "pq": "parquet",
}
_UNREAD = {
    b"%PDF-": "a PDF. Extract its text first",
    b"{\\rtf": "an RTF document. Save it as plain text",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file. Save it as xlsx, CSV or text",
    b"PK\x03\x04": "a zip archive or an Office file. Unpack it, or save it as xlsx, CSV or text",
    b"Rar!\x1a": "a rar archive. Unpack it first",
    b"7z\xbc\xaf": "a 7z archive. Unpack it first",
    b"\xfd7zXZ": "packed with xz. Unpack it, or use gzip",
    b"BZh91AY": "packed with bzip2. Unpack it, or use gzip",
    b"\x28\xb5\x2f\xfd": "packed with zstd. Unpack it, or use gzip",
}
_CONLLU = re.compile(
    r"\s*(?:# newdoc\b|# sent_id\b|(?:#.*\n\s*)*+1(?:-\d+)?(?:\t[^\t\n]*){9}(?:\n|$))"
)
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:')


def read_source(source: Source) -> Iterator[Batch]:
    match format_of(source):
        case "csv" | "tsv":
            return batches_of_tables(read_delimited(source), source.names, source.name)
        case "json" | "jsonl":
            return batches_of_tables(read_json(source), source.names, source.name)
        case "xlsx":
            return batches_of_tables(read_workbook(source), source.names, source.name)
        case "parquet":
            from flekta.datasets.readers.analysed import read_parquet

            return read_parquet(source)
        case "conllu":
            from flekta.datasets.readers.analysed import read_conllu

            return read_conllu(source)
        case "fasttext":
            return read_fasttext(source)
        case "text":
            return read_lines(source) if source.options.lines else read_text(source)
        case other:
            raise FlektaError(f"There is no format {other!r}. Choose from {', '.join(FORMATS)}.")


def format_of(source: Source) -> str:
    if source.options.format:
        return source.options.format
    extension = PurePath(source.name.lower().removesuffix(".gz")).suffix[1:]
    if source.head.startswith(b"PAR1\x15"):
        return "parquet"
    if source.head.startswith(b"PK") and re.search(rb"xl/(work|_rels|styles|theme)", source.head):
        return "xlsx"
    if extension in ("xlsx", "parquet") and source.head[:4] in (b"PK\x03\x04", b"PAR1"):
        return extension
    for magic, description in _UNREAD.items():
        if source.head.startswith(magic):
            raise NotTextError(f"{source.name} is {description}.")
    if source.head[257:263] in (b"ustar\0", b"ustar "):
        raise NotTextError(f"{source.name} is a tar archive. Unpack it first.")
    if source.options.lines:
        return "text"
    return _EXTENSIONS.get(extension) or _format_of_text(source)


def _format_of_text(source: Source) -> str:
    """Standard input has no extension, and `.txt` is also what Excel calls its TSV."""
    opening = source.opening
    if _CONLLU.match(opening):
        return "conllu"
    if _JSON.match(opening):
        return "json"
    if FASTTEXT_LABEL.search(opening.lstrip().partition("\n")[0]):
        return "fasttext"
    return "csv" if _is_table(source) else "text"


def _is_table(source: Source) -> bool:
    if not source.names.mentioned_in(source.opening[:2000]):
        return False
    layout = layout_of(source.opening, source.names)
    if layout is None or "\n" not in source.opening.strip():
        return False
    names_text, others, several, even = layout.merit
    if source.options.text_columns or layout.header == ["text"]:
        return True
    if layout.padded:  # Likely prose: `Text, který jste poslal`, `Haber | Kategori | Yorum`.
        is_first_line = source.opening.lstrip().startswith(layout.header[0])
        return names_text and others > 0 and even == 1 and is_first_line
    return names_text and (others > 0 or (several and even == 1))
