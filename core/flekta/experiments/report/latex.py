"""A table in LaTeX, for the package booktabs."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from flekta.experiments.report.parts import ReportTable

# The text of the class `article` is 345 points wide, and a letter in this size takes 4.25.
_PAGE_LETTERS = 80
_GAP_LETTERS = 2
_WRAPPED_LETTERS = 34
_ESCAPES = str.maketrans(
    {
        **{mark: f"\\{mark}" for mark in "&%$#_{}"},
        # After the end of a row, these would be read as its arguments.
        **{mark: f"{{{mark}}}" for mark in "[*"},
        **dict.fromkeys([*map(chr, range(32)), "\x7f"], " "),
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


def render(table: ReportTable) -> bytes:
    """One float. A table that is wider than the page has its slices one under another."""
    title = re.sub(r"^Table \w+\. ", "", table.title)  # LaTeX numbers the tables itself.
    if not title.endswith("?"):
        title += "."
    caption = f"{title} {table.note}".strip()
    tabulars = ["\n".join(_tabular(part)) for part in table.slices(_widths(table), _PAGE_LETTERS)]
    lines = [
        r"\begin{table}",
        r"\centering\footnotesize\setlength{\tabcolsep}{4pt}",
        rf"\caption{{{caption.translate(_ESCAPES)}}}",
        rf"\label{{tab:{table.name}}}",
        r"\smallskip",
        "\n\\par\\medskip\n".join(tabulars),
        r"\end{table}",
    ]
    return "".join(f"{line}\n" for line in lines).encode(errors="replace")


def _tabular(table: ReportTable) -> list[str]:
    return [
        rf"\begin{{tabular}}{{{''.join(_alignments(table))}}}",
        r"\toprule",
        *_upper_headings(table.spans),
        _row(name.translate(_ESCAPES) for name in table.header),
        r"\midrule",
        *(_row(_cells(table, row)) for row in range(len(table.rows))),
        r"\bottomrule",
        r"\end{tabular}",
    ]


def _alignments(table: ReportTable) -> Iterator[str]:
    for column, cells in enumerate(zip(table.header, *table.rows, strict=True)):
        if column in table.figures:
            yield "r"
        elif _letters(cells) < max(map(len, cells)):
            yield f"p{{{_letters(cells) / 2}em}}"  # A letter is half an em wide.
        else:
            yield "l"


def _widths(table: ReportTable) -> list[float]:
    """In letters. A long upper heading widens the columns under it."""
    columns = zip(table.header, *table.rows, strict=True)
    widths: list[float] = [_letters(cells) + _GAP_LETTERS for cells in columns]
    end = 0
    for name, size in table.spans:
        end += size
        widths[end - 1] += max(len(name) + _GAP_LETTERS - sum(widths[end - size : end]), 0)
    return widths


def _letters(cells: Sequence[str]) -> int:
    """A column's width, once its long cells are wrapped at their spaces."""
    longest_word = max((len(word) for cell in cells for word in cell.split()), default=0)
    return min(max(map(len, cells)), max(longest_word, _WRAPPED_LETTERS))


def _upper_headings(spans: Sequence[tuple[str, int]]) -> list[str]:
    cells = [rf"\multicolumn{{{size}}}{{c}}{{{name.translate(_ESCAPES)}}}" for name, size in spans]
    ends = accumulate(size for _, size in spans)
    rules = (
        rf"\cmidrule(lr){{{end - size + 1}-{end}}}"
        for (name, size), end in zip(spans, ends, strict=True)
        if name
    )
    return [_row(cells), " ".join(rules)] if spans else []


def _cells(table: ReportTable, row: int) -> Iterator[str]:
    for column, cell in enumerate(table.rows[row]):
        text = cell.translate(_ESCAPES)
        text = text.replace("-", "$-$") if column in table.figures else text
        yield rf"\textbf{{{text}}}" if (row, column) in table.bold else text


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"
