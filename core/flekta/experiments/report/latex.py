"""A table in LaTeX, for the package booktabs."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from flekta.experiments.report.parts import Table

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


def render(table: Table) -> bytes:
    columns = "".join("r" if n in table.figures else "l" for n in range(len(table.header)))
    title = re.sub(r"^Table \w+\. ", "", table.title)  # LaTeX numbers the tables itself.
    caption = f"{title}{'' if title.endswith('?') else '.'} {table.note}".strip()
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{caption.translate(_ESCAPES)}}}",
        rf"\label{{tab:{table.name}}}",
        rf"\begin{{tabular}}{{{columns}}}",
        r"\toprule",
        *_upper_headings(table.spans),
        _row(name.translate(_ESCAPES) for name in table.header),
        r"\midrule",
        *(_row(_cells(table, row)) for row in range(len(table.rows))),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "".join(f"{line}\n" for line in lines).encode(errors="replace")


def _upper_headings(spans: Sequence[tuple[str, int]]) -> list[str]:
    cells = [rf"\multicolumn{{{size}}}{{c}}{{{name.translate(_ESCAPES)}}}" for name, size in spans]
    ends = accumulate(size for _, size in spans)
    rules = (
        rf"\cmidrule(lr){{{end - size + 1}-{end}}}"
        for (name, size), end in zip(spans, ends, strict=True)
        if name
    )
    return [_row(cells), " ".join(rules)] if spans else []


def _cells(table: Table, row: int) -> Iterator[str]:
    for column, cell in enumerate(table.rows[row]):
        text = cell.translate(_ESCAPES)
        text = text.replace("-", "$-$") if column in table.figures else text
        yield rf"\textbf{{{text}}}" if (row, column) in table.bold else text


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"
