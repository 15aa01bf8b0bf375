"""The `flekta` command: its subcommands, and how it ends."""

from __future__ import annotations

import gc
import os
import signal
import sys
from typing import Annotated

import typer

from flekta.cli import console
from flekta.cli.analyze import analyze
from flekta.cli.audit import audit
from flekta.cli.classify import classify
from flekta.cli.compare import compare
from flekta.cli.corpora import corpora
from flekta.cli.evaluate import evaluate
from flekta.cli.export import export
from flekta.cli.find import find
from flekta.cli.help import PlainHelpCommand
from flekta.cli.inspect import inspect
from flekta.cli.language.install import install, remove
from flekta.cli.language.listing import list_languages
from flekta.cli.language.new import new
from flekta.cli.language.score import score
from flekta.cli.language.train import train as train_language
from flekta.cli.language.vectors import vectors
from flekta.cli.serve import serve
from flekta.cli.terms import terms
from flekta.cli.train import train
from flekta.errors import FlektaError

app = typer.Typer(
    help="Analyse text in inflected languages, and categorise documents by what it finds.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.command()(analyze)
app.command()(train)
app.command()(classify)
app.command()(evaluate)
app.command()(audit)
app.command()(compare)
app.command()(inspect)
app.command()(export)
app.command()(terms)
app.command()(find)
app.command()(serve)

language = typer.Typer(help="List, install, make and measure languages.", no_args_is_help=True)
app.add_typer(language, name="language")
app.add_typer(corpora, name="corpora")
language.command("list")(list_languages)
language.command()(install)
language.command()(remove)
language.command()(new)
language.command("train")(train_language)
language.command()(score)
language.command()(vectors)

for group in (app, language, corpora):
    for command in group.registered_commands:
        command.cls = PlainHelpCommand
        # Left to itself, the list of commands would cut each summary short.
        command.short_help = (command.callback.__doc__ or "").partition("\n")[0]


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("flekta", version("flekta"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_print_version)
    ] = False,
) -> None:
    pass


def _clean_up_on_signals() -> None:
    """A run that is terminated, or loses its terminal, removes its temporary files."""

    def leave(number: int, _: object) -> None:
        sys.exit(128 + number)

    signal.signal(signal.SIGTERM, leave)
    # Under nohup a hang-up is ignored, and must stay so.
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) is signal.SIG_DFL:
        signal.signal(signal.SIGHUP, leave)


def main() -> None:
    console.set_up()
    _clean_up_on_signals()
    # A worker back from a kernel would otherwise wait 5 ms for the GIL, each time.
    sys.setswitchinterval(0.0005)
    # --jobs shares out the cores. OpenBLAS's own threads would spin on them, waiting for work.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Arrow's own allocator holds on to some 50 MB of freed pages, and is no faster here.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # Columns make next to no cyclic garbage, and looking for it costs a tenth of a short run.
    gc.set_threshold(200_000)
    try:
        try:
            app()
        finally:
            gc.freeze()
            sys.stdout.flush()
    except BrokenPipeError:
        os._exit(1)  # Quietly, as typer ends when the pipe closes in mid-command.
    except FlektaError as error:
        console.fail(str(error))
    except OSError as error:
        reason = error.strerror or str(error)
        console.fail(f"{error.filename}: {reason}." if error.filename else f"{reason}.")
    except MemoryError:
        console.fail("Out of memory. Try --jobs 1, or fewer documents.")
