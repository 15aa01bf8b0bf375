"""Telling a file's format, and handing it to that format's reader."""

from __future__ import annotations

import re
import zipfile
from collections.abc import Iterator
from pathlib import PurePath

from flekta.datasets.options import FORMATS
from flekta.datasets.readers import documents, plain
from flekta.datasets.readers.csv import read_delimited
from flekta.datasets.readers.header import MOST_TITLE_ROWS
from flekta.datasets.readers.json import read_json
from flekta.datasets.readers.separators import layout_of
from flekta.datasets.readers.tables import batches_of_tables
from flekta.datasets.readers.workbooks import read_workbook
from flekta.datasets.source import Source
from flekta.errors import FlektaError
from flekta.text.batch import Batch
from flekta.text.decoding import NotTextError

WORKBOOKS = ("xlsx", "xls", "ods")

# The extensions of text formats. Binary formats are told by their contents.
_EXTENSIONS = {
    **{name: name for name in ("csv", "tsv", "json", "jsonl", "fasttext", "conllu", "eml", "html")},
    "tab": "tsv",
    "ndjson": "jsonl",
    "conll": "conllu",
    "htm": "html",
    "xhtml": "html",
}
# By the member that a zip archive of that format has.
_ZIPPED = {"xl/workbook.xml": "xlsx", "xl/workbook.bin": "xls", "word/document.xml": "docx"}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"

# What is not read, by how it opens and by its extension.
_AS_TABLE, _AS_TEXT = "Save it as CSV or xlsx", "Save it as docx or plain text"
_OR_AS_IT_IS = ", or pass --from text to read it as it stands"
_UNREAD_OPENINGS = {
    rb"\{\\rtf": f"an RTF document. {_AS_TEXT}",
    rb"Rar!\x1a": "a rar archive. Unpack it first",
    rb"7z\xbc\xaf": "a 7z archive. Unpack it first",
    rb"\xfd7zXZ": "packed with xz. Unpack it, or use gzip",
    rb"BZh.1AY": "packed with bzip2. Unpack it, or use gzip",
    rb"\x28\xb5\x2f\xfd": "packed with zstd. Unpack it, or use gzip",
    rb"(?s:.{257})ustar[\0 ]": "a tar archive. Unpack it first",
    rb"SQLite format 3\0": f"an SQLite database. {_AS_TABLE}",
    rb"ARROW1\0|FEA1": f"an Arrow file. {_AS_TABLE}, or as Parquet",
    rb"\$FL[23]@": f"an SPSS file. {_AS_TABLE}",
    rb"%!PS": f"a PostScript document. {_AS_TEXT}",
}
_UNREAD_TEXTS = {
    r"(?i:(?:\s*%.*\n)*+\s*@relation\s)": f"in Weka's ARFF format. {_AS_TABLE}",
    r"\s*<\?xml": f"XML. {_AS_TABLE}{_OR_AS_IT_IS}",
    r"From \S+ .*\d{4}.*\n[\w-]+:": "a mailbox in mbox format. Save its messages as .eml files",
    r"BEGIN:V(?:CARD|CALENDAR)": f"a vCard or iCalendar file. {_AS_TABLE}",
    r"WEBVTT|1\n[\d:,]+ --> ": f"a file of subtitles. {_AS_TEXT}{_OR_AS_IT_IS}",
}
_UNREAD_EXTENSIONS = {
    "arff": f"in Weka's ARFF format. {_AS_TABLE}",
    "mbox": "a mailbox in mbox format. Save its messages as .eml files",
    "msg": "an Outlook message. Save it as .eml",
    **dict.fromkeys(("mht", "mhtml"), "a web archive. Save it as HTML"),
    **dict.fromkeys(("yaml", "yml"), f"YAML. Save it as JSON{_OR_AS_IT_IS}"),
    **dict.fromkeys(("svm", "libsvm", "svmlight"), "a matrix in svmlight format. Give the texts"),
    **{
        name: f"in the format {name.upper()}. {_AS_TABLE}{_OR_AS_IT_IS}"
        for name in ("xml", "toml", "sql", "ipynb", "vert", "tmx", "rss", "tex")
    },
    **{
        name: f"in the format {name.upper()}. {_AS_TEXT}"
        for name in ("doc", "odt", "ppt", "pptx", "odp", "epub", "pages")
    },
    **{
        name: f"in the format {name.upper()}. {_AS_TABLE}"
        for name in ("dta", "rds", "dbf", "mdb", "accdb", "numbers", "pkl", "pickle")
    },
}

_CONLLU = re.compile(
    r"\s*(?:# newdoc\b|# sent_id\b|(?:#.*\n\s*)*+1(?:-\d+)?(?:\t[^\t\n]*){9}(?:\n|$))"
)
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*"[^\n]*"\s*(?:,\s*"|\]\s*$)')
_HTML = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*+<(?:!doctype html|html|head|body|meta|table)\b",
    re.IGNORECASE | re.DOTALL,
)
# Headers from the first line on, with one that nobody types by hand.
_MAIL = re.compile(
    rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*+)*?"
    rb"(?:mime-version|message-id|received|content-transfer-encoding):",
    re.IGNORECASE,
)


def read_source(source: Source) -> Iterator[Batch]:
    """Where a pipe runs dry comes a batch without documents, which ends a burst."""
    kind = format_of(source)
    yield from _read_as(kind, source)
    while not source.has_ended:
        yield Batch([], ends_burst=True)
        yield from _read_as(kind, source)


def _read_as(kind: str, source: Source) -> Iterator[Batch]:
    match kind:
        case "csv" | "tsv":
            return batches_of_tables(read_delimited(source), source)
        case "json" | "jsonl":
            return batches_of_tables(read_json(source, is_lines=kind == "jsonl"), source)
        case "xlsx" | "xls" | "ods":
            return batches_of_tables(read_workbook(source, kind), source)
        case "html table":
            return batches_of_tables(documents.read_html_table(source), source)
        case "eml" | "html" | "docx" | "pdf":
            return documents.read_document(source, kind)
        case "parquet":
            from flekta.datasets.readers.analysed import read_parquet

            return read_parquet(source)
        case "conllu":
            from flekta.datasets.readers.analysed import read_conllu

            return read_conllu(source)
        case "fasttext":
            return plain.read_fasttext(source)
        case "text":
            return plain.read_lines(source) if source.options.lines else plain.read_text(source)
        case other:
            raise FlektaError(f"There is no format {other!r}. Choose from {', '.join(FORMATS)}.")


def format_of(source: Source) -> str:
    if source.options.format:
        return source.options.format
    extension = PurePath(source.name.lower().removesuffix(".gz")).suffix[1:]
    if binary := _binary_format(source, extension):
        return binary
    if source.options.lines:
        return "text"
    if extension in _UNREAD_EXTENSIONS:
        raise NotTextError(f"{source.name} is {_UNREAD_EXTENSIONS[extension]}.")
    kind = _EXTENSIONS.get(extension)
    if kind in ("csv", "tsv") and source.opening.lstrip().startswith("__label__"):
        return "fasttext"
    if kind is None and _MAIL.match(source.head[: 1 << 14]):
        return "eml"
    return kind or _format_of_text(source, extension)


def _binary_format(source: Source, extension: str) -> str | None:
    head = source.head
    if head.startswith(b"PAR1\x15") or (head.startswith(b"PAR1") and extension == "parquet"):
        return "parquet"
    if head.startswith(b"%PDF-"):
        return "pdf"
    if head.startswith(b"PK\x03\x04"):
        if kind := _zipped_format(source, extension):
            return kind
        what = _UNREAD_EXTENSIONS.get(extension, "a zip archive. Unpack it first")
        raise NotTextError(f"{source.name} is {what}.")
    if head.startswith(_OLD_OFFICE):
        if extension in ("xls", "xlsx", "xlsm") or "Workbook".encode("utf-16-le") in head:
            return "xls"
        what = _UNREAD_EXTENSIONS.get(extension, f"an old or locked Office file. {_AS_TEXT}")
        raise NotTextError(f"{source.name} is {what}.")
    for opening, what in _UNREAD_OPENINGS.items():
        if re.match(opening, head):
            raise NotTextError(f"{source.name} is {what}.")
    return None


def _zipped_format(source: Source, extension: str) -> str | None:
    try:
        with zipfile.ZipFile(source.contents.seekable()) as bundle:
            members = set(bundle.namelist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return extension if extension in (*WORKBOOKS, "docx") else None  # Its reader says why.
    if "content.xml" in members and (extension == "ods" or b".spreadsheet" in source.head[:100]):
        return "ods"
    by_member = (kind for member, kind in _ZIPPED.items() if member in members)
    return next(by_member, extension if extension in ("xlsx", "docx") else None)


def _format_of_text(source: Source, extension: str) -> str:
    """Standard input has no extension, and `.txt` is also what Excel calls its TSV."""
    opening = source.opening
    if _HTML.match(opening):
        return "html table" if extension in WORKBOOKS else "html"
    for pattern, what in _UNREAD_TEXTS.items():
        if re.match(pattern, opening):
            raise NotTextError(f"{source.name} is {what}.")
    if extension in WORKBOOKS:
        return "csv"  # Another way of exporting "to Excel".
    if _CONLLU.match(opening):
        return "conllu"
    if _JSON.match(opening):
        is_lines = opening.startswith("{") and "\n" in opening.strip()
        return "jsonl" if is_lines else "json"
    if plain.FASTTEXT_LABEL.search(opening.lstrip().partition("\n")[0]):
        return "fasttext"
    return "csv" if _is_table(source) else "text"


def _is_table(source: Source) -> bool:
    """Whether a text is a table and nothing else. A letter with a table in it is a letter."""
    lines = source.opening.strip().split("\n", 2)
    if source.options.text_columns or source.options.header_row is not None:
        return True
    if len(lines) < 2:
        return False
    if lines[0].strip() == "text":
        return True
    # This spares the many files of a folder the search for a separator.
    cells = re.split(r'[,;\t|"\n]', source.opening[:2000])
    has_name = any(source.usual.is_text(cell) for cell in cells if len(cell) < 30)
    if source.request.in_folder and not has_name:
        return False
    layout = layout_of(source)
    if layout.width < 2:
        return False
    is_full = [len(row) >= layout.width for row in layout.rows]
    for place, row in enumerate(layout.rows[:MOST_TITLE_ROWS]):
        if any(map(source.usual.is_text, row)) and any(map(source.usual.is_label, row)):
            below = is_full[place + 1 :]
            if place == 0:
                return bool(below) and sum(below) >= 0.8 * len(below)
            # A title does not end as a greeting or an introduction does.
            above = [title for title in layout.rows[:place] if len(title) < layout.width]
            is_letter = any(title[-1].rstrip().endswith((",", ":")) for title in above)
            return bool(below) and all(below) and not is_letter
    titles = next(place for place, row in enumerate(layout.rows) if len(row) >= layout.width)
    below = is_full[titles + 1 :]
    names_text = any(map(source.usual.is_text, layout.rows[titles]))
    rows_per_title = 5
    if not below or not all(below) or titles * rows_per_title > len(below):
        return False
    if names_text and not layout.is_padded:
        return layout.fit.even > 0.5
    is_regular = layout.fit.even > 0.8 and layout.fit.tight > 0.8 and layout.has_repeats
    return is_regular and not source.request.in_folder
