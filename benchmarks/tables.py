"""Tables in the docs. Each stands between `<!-- table: NAME -->` and `<!-- end -->`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.harness import ROOT, Run

RACE_HEADER = (
    "Job",
    "Corpus",
    "Peer",
    "flekta, s",
    "Peer, s",
    "Faster by",
    "flekta, MB",
    "Peer, MB",
)


@dataclass(frozen=True)
class Table:
    name: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]  # A float gets one decimal; None leaves the cell empty.

    def markdown(self) -> str:
        lines = [self.header, ["---"] * len(self.header), *self.rows]
        return "\n".join(f"| {' | '.join(map(_cell, line))} |" for line in lines)


def race(job: str, corpus: str, peer: str, ours: Run, theirs: Run) -> list[object]:
    """A row under `RACE_HEADER`."""
    seconds = f"{ours.seconds:.2f}", f"{theirs.seconds:.2f}"
    megabytes = round(ours.peak_mb), round(theirs.peak_mb)
    return [job, corpus, peer, *seconds, ratio(theirs.seconds, ours.seconds), *megabytes]


def ratio(numerator: float, denominator: float) -> str:
    """With no more digits than a timing can bear: `0.14×`, `2.3×`, `85×`."""
    value = numerator / denominator
    if value < 2:
        return f"{value:.2f}×"
    return f"{value:.1f}×" if value < 20 else f"{value:.0f}×"


def publish(table: Table) -> None:
    page, place = _find(table.name)
    text = place.string
    renewed = f"{text[: place.start(1)]}{table.markdown()}\n{text[place.end(1) :]}"
    page.write_text(renewed, encoding="utf-8")


def published(name: str) -> list[dict[str, str]]:
    """A table's rows as they stand in the docs."""
    lines = _find(name)[1][1].splitlines()
    header, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)
    return [dict(zip(header, row, strict=True)) for row in rows]


def _find(name: str) -> tuple[Path, re.Match[str]]:
    pattern = re.compile(rf"<!-- table: {re.escape(name)} -->\n(.*?)<!-- end -->", re.DOTALL)
    for page in (ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))):
        if place := pattern.search(page.read_text(encoding="utf-8")):
            return page, place
    raise LookupError(f"No page has <!-- table: {name} --> followed by <!-- end -->.")


def _cell(value: object) -> str:
    if value is None:
        return ""
    return f"{value:.1f}" if isinstance(value, float) else str(value)
