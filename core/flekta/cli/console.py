"""What people read: messages and progress on standard error, and tables on standard output."""

from __future__ import annotations

import io
import logging
import os
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NoReturn, TypeVar

from flekta.formats.terminal import printable as printable

T = TypeVar("T")


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def fail(message: str) -> NoReturn:
    say(f"Error: {message}")
    try:
        sys.stdout.flush()
    except OSError:  # Python would try again as it ends, and change the exit status.
        with suppress(OSError):
            sys.stdout.close()
    sys.exit(2)


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def set_up() -> None:
    """Results are UTF-8 in any locale, and the library's warnings become plain lines."""
    # Some schedulers leave these closed. Then no input comes, and writing a result is an error.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            descriptor = os.open(os.devnull, os.O_WRONLY if name == "stderr" else os.O_RDONLY)
            setattr(sys, name, os.fdopen(descriptor, mode, encoding="utf-8"))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    log = logging.getLogger("flekta")
    log.handlers = [_Messages()]
    log.setLevel(logging.INFO)
    log.propagate = False


@contextmanager
def progress(description: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Yields a function that advances a bar, which shows only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich import progress as bars
    from rich.console import Console

    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TextColumn("{task.completed:,}" + (f" of {total:,}" if total else "")),
        bars.TimeElapsedColumn(),
    )
    with bars.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task(description, total=total)
        yield lambda steps: bar.advance(task, steps)


def tracked(items: Iterable[T], description: str, size: Callable[[T], int]) -> Iterator[T]:
    """Pass batches through, showing how many documents they held."""
    with progress(description) as advance:
        for item in items:
            yield item
            advance(size(item))


def print_table(
    header: Sequence[str],
    rows: Iterable[Sequence[object]],
    title: str | None = None,
    right: Collection[int] = (),
) -> None:
    """A short table for people. `right` holds the numbers of the columns of figures."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for number, name in enumerate(header):
        justify = "right" if number in right else "left"
        table.add_column(Text(printable(name)), justify=justify, overflow="fold")  # type: ignore[arg-type]
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    terminal = Console(width=None if sys.stdout.isatty() else 200)
    if title:
        terminal.print(Text(printable(title), style="bold"))
    terminal.print(table)
