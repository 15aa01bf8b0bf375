"""`flekta find`."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, Annotated, BinaryIO

import typer

from flekta.cli import console
from flekta.cli.options import (
    BackendName,
    Dictionary,
    Jobs,
    Lang,
    Output,
    analyser_files,
    output_format,
)
from flekta.cli.reading import Inputs, with_reading
from flekta.cli.records import RecordFormat, write_records
from flekta.datasets import ReadOptions

if TYPE_CHECKING:
    from flekta.phrases.concordance import Match

_HIGHLIGHTED = "\x1b[1;31m{}\x1b[0m"
_LONGEST_ID = 24
_NARROWEST_CONTEXT = 10
_OWN_OUTPUT = b"|".join(
    (
        rb"\A\xef\xbb\xbfid,left,match,right,start,end\r\n",
        rb'\A\{"id": "[^\n]*?", "left": "',
        rb"<t>left</t>.{0,80}<t>match</t>.{0,80}<t>right</t>.{0,80}<t>start</t>",  # A workbook.
        rb"\A(?:(?>[^\n]{1,100}?  )(?>[^\n]*?\[)(?>[^\n]+?\])[^\n]*+\n)++\Z",  # The table.
    )
)


@with_reading
def find(
    query: Annotated[
        str, typer.Argument(help="Words in any form, and tags such as ADJ. Quote several.")
    ],
    inputs: Inputs = None,
    *,
    lang: Lang,
    to: Annotated[
        RecordFormat | None, typer.Option(help="By default, the extension of -o, or else a table.")
    ] = None,
    output: Output = None,
    context: Annotated[
        int, typer.Option(metavar="N", min=0, help="Characters to show on each side.")
    ] = 60,
    backend: BackendName = None,
    dictionary: Dictionary = None,
    jobs: Jobs = None,
    reading: ReadOptions,
) -> None:
    """Find a word or a phrase in all its inflections.

    Example: flekta find "vysoká daň" news.csv --lang cs
    """
    from flekta.analysis.loading import load
    from flekta.datasets import read
    from flekta.phrases.concordance import Match, concordance
    from flekta.phrases.query import Query
    from flekta.runtime.output import OutputKind, open_output

    form = output_format(to, output, RecordFormat.TABLE)
    analyser = load(lang, backend, dictionary)
    parsed = Query(query, analyser)
    sources = [*(inputs or ()), *analyser_files(backend, dictionary)]
    total = 0

    def counted(batches: Iterable[list[Match]]) -> Iterator[list[Match]]:
        nonlocal total
        for matches in batches:
            total += len(matches)
            yield matches

    with open_output(output, sources, OutputKind("a result of flekta find", _OWN_OUTPUT)) as file:
        batches = read(inputs, analyser.language, reading, excerpt=parsed.excerpt(jobs))
        found = counted(concordance(parsed, batches, context, jobs))
        if form is RecordFormat.TABLE:
            _write_aligned(file, found, context)
        else:
            write_records(form, file, Match._fields, chain.from_iterable(found))
    console.say(f"Matches: {total:,}.")


def _write_aligned(file: BinaryIO, batches: Iterable[list[Match]], context: int) -> None:
    """The matches stand one under another. A terminal shows them in colour, a file in brackets."""
    is_coloured = file.isatty() and not os.environ.get("NO_COLOR")
    marked = _HIGHLIGHTED if is_coloured else "[{}]"
    id_width = 0
    for matches in batches:
        ids = [_shortened(_one_line(found.id)) for found in matches]
        id_width = max([id_width, *map(len, ids)])
        room = shutil.get_terminal_size().columns - id_width - 2 if file.isatty() else None
        lines = []
        for name, found in zip(ids, matches, strict=True):
            left, match, right = map(_one_line, (found.left, found.match, found.right))
            width = context
            if room is not None:
                width = min(context, max(room // 2 - _NARROWEST_CONTEXT, _NARROWEST_CONTEXT))
                right = right[: max(room - width - len(match) - 2, 0)]
            left = left[max(len(left) - width, 0) :]
            lines.append(f"{name:<{id_width}}  {left:>{width}}{marked.format(match)}{right}\n")
        file.write("".join(lines).encode(errors="backslashreplace"))


def _one_line(text: str) -> str:
    if text.isprintable() and "  " not in text:  # Nearly always, and ten times as quick to tell.
        return text
    return console.printable(re.sub(r"\s+", " ", text))


def _shortened(name: str) -> str:
    """The end of a path tells more than its start."""
    return name if len(name) <= _LONGEST_ID else "…" + name[1 - _LONGEST_ID :]
