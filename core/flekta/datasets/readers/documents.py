"""Files that hold one document among other things: mail, web pages, Word and PDF."""

from __future__ import annotations

import codecs
import logging
import re
from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any

from flekta.datasets.columns import Table
from flekta.datasets.readers.tables import tables_of_grid
from flekta.datasets.readers.workbooks import Merge, check_zip, with_merged_cells
from flekta.datasets.source import Source
from flekta.errors import FlektaError
from flekta.text.batch import Batch, Metadata
from flekta.text.decoding import Decoder, NotTextError, plain_line_ends

_UNSEEN = ["head", "script", "style", "template", "noscript", "svg"]
_PARAGRAPHS = (
    "p, div, h1, h2, h3, h4, h5, h6, li, dt, dd, tr, blockquote, pre, table, hr, address, "
    "article, section, header, footer, nav, aside, main, figcaption, caption, option"
)
_BREAK = "\u2028"  # Stands for a line break while the page's own line ends become spaces.
_MOST_COLUMNS_SPANNED = 1000  # As in browsers.


def read_document(source: Source, kind: str) -> Iterator[Batch]:
    """`kind` is `eml`, `html`, `docx` or `pdf`."""
    text = {"eml": _mail, "html": _page, "docx": _word, "pdf": _pdf}[kind](source)
    yield Batch([text], Metadata(ids=[source.name]))


def _mail(source: Source) -> str:
    """The subject and the body, without attachments."""
    import email.policy

    try:
        content = source.contents.seekable().read().removeprefix(codecs.BOM_UTF8)
        message = email.message_from_bytes(content, policy=email.policy.default)
        subject = _subject(message, source)
        # Some programs send an empty plain part beside the HTML.
        parts = (message.get_body(preferencelist=(kind,)) for kind in ("plain", "html"))
        bodies = (_mail_body(part, source) for part in parts if part is not None)
        body = next(filter(None, bodies), "")
    except FlektaError:
        raise
    except Exception as error:  # Malformed headers raise many kinds.
        raise FlektaError(f"{source.name} is damaged or is not an e-mail ({error}).") from error
    if not message.keys():
        raise FlektaError(f"{source.name} has no mail headers. If it is text, pass --from text.")
    return "\n\n".join(filter(None, (subject.strip(), body)))


def _subject(message: Any, source: Source) -> str:
    """A header should be ASCII, but older programs put legacy letters into it as they are."""
    raw = next((value for name, value in message.raw_items() if name.lower() == "subject"), "")
    if raw.isascii():
        return str(message.get("Subject", ""))
    return " ".join(_decoded(raw.encode("ascii", "surrogateescape"), None, source).split())


def _mail_body(part: Any, source: Source) -> str:
    text = _decoded(part.get_payload(decode=True), part.get_content_charset(), source)
    return _visible_text(text) if part.get_content_subtype() == "html" else text.strip()


def _decoded(content: bytes, charset: str | None, source: Source) -> str:
    # Mail programs name ASCII when they know no better, and also names of their own making.
    try:
        stated = charset if charset and codecs.lookup(charset).name != "ascii" else None
    except LookupError:
        stated = None
    encodings = source.request.habits.encodings
    source.decoder = Decoder(source.name, encodings, source.options.encoding or stated)
    pieces = source.decoder.decode([content], "Name its encoding with --encoding.")
    return plain_line_ends("".join(pieces))


def _page(source: Source) -> str:
    return _visible_text(source.text())


def _parsed(html: str) -> Any:
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(html)
    page.strip_tags(_UNSEEN)
    for selector, gap in ((_PARAGRAPHS, 2 * _BREAK), ("br", _BREAK), ("td, th", " ")):
        for element in page.css(selector):
            element.insert_before(gap)
            if element.tag != "br":
                element.insert_after(gap)
    return page


def _text_of(element: Any) -> str:
    text = re.sub(r"[ \t\r\n\f]+", " ", element.text())
    lines = "\n".join(line.strip() for line in text.split(_BREAK))
    return re.sub(r"\n{3,}", "\n\n", lines).strip()


def _visible_text(html: str) -> str:
    """What a browser shows, with an empty line between paragraphs."""
    body = _parsed(html).body
    return "" if body is None else _text_of(body)


def read_html_table(source: Source) -> Iterator[Table]:
    """Many programs export "to Excel" by giving a web page the extension `.xls`."""
    tables = _parsed("".join(source.pieces())).css("table")
    if len(tables) != 1:
        raise NotTextError(
            f"{source.name} is a web page with {len(tables)} tables, and not a workbook. "
            "Open it in Excel and save it as xlsx, or pass --from html to read it as one text."
        )
    rows: list[list[Any]] = []
    merges: list[Merge] = []
    covered_until: dict[int, int] = {}  # By column, the last row that a cell above reaches.
    for number, row in enumerate(tables[0].css("table tr"), 1):
        cells: list[Any] = []
        for cell in row.css("td, th"):
            while covered_until.get(len(cells), 0) >= number:
                cells.append(None)
            last_row = number + _span(cell, "rowspan") - 1
            if last_row > number:
                merges.append(Merge(len(cells), number, last_row))
            for value in [_text_of(cell)] + [None] * (_span(cell, "colspan") - 1):
                covered_until[len(cells)] = last_row
                cells.append(value)
        rows.append(cells)
    return tables_of_grid(with_merged_cells(rows, merges), source)


def _span(cell: Any, attribute: str) -> int:
    value = (cell.attributes.get(attribute) or "").strip()
    return min(int(value), _MOST_COLUMNS_SPANNED) if re.fullmatch("[1-9][0-9]{0,5}", value) else 1


def _require(module: str, source: Source, what: str) -> None:
    if find_spec(module) is None:
        raise NotTextError(
            f"{source.name} is {what}. To read such files, install the extra `documents`: "
            "pip install pypdf python-docx"
        )


def _word(source: Source) -> str:
    """Every paragraph in order, those in tables too."""
    _require("docx", source, "a Word document")
    import docx

    file = source.contents.seekable()
    try:
        check_zip(file, source.name)
        body = docx.Document(file).element.body
        # A text box is stored twice, for newer and for older programs.
        paragraphs = body.xpath(".//w:p[not(ancestor::*[local-name() = 'Fallback'])]")
        # Runs also stand inside links, form fields and tracked insertions.
        runs = ("./w:r | ./*[not(self::w:del or self::w:moveFrom)]//w:r[not(ancestor::w:r)]",)
        texts = ["".join(run.text for run in each.xpath(*runs)) for each in paragraphs]
    except FlektaError:
        raise
    except Exception as error:  # Damage surfaces as any of a dozen kinds, from zip or XML.
        raise NotTextError(f"{source.name} is damaged or is not a Word document.") from error
    return "\n\n".join(filter(str.strip, texts))


def _pdf(source: Source) -> str:
    _require("pypdf", source, "a PDF")
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # It reports each flaw that it mends.
    try:
        pages = [page.extract_text() for page in pypdf.PdfReader(source.contents.seekable()).pages]
    except FlektaError:
        raise
    except Exception as error:  # Damage surfaces as any of a dozen kinds.
        raise NotTextError(f"{source.name} is a damaged or locked PDF ({error}).") from error
    if not any(map(str.strip, pages)):
        raise NotTextError(f"{source.name} is a PDF without text. If it is a scan, run OCR on it.")
    return "\n\n".join(page.strip() for page in pages)
