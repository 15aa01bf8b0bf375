"""Choosing the language when a command is given no `--lang`."""

from __future__ import annotations

import logging
import shutil
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from io import TextIOWrapper
from pathlib import Path
from tempfile import TemporaryFile

from flekta.analysis.declarations import Language
from flekta.analysis.discovery import registry
from flekta.analysis.known_languages import all_file_habits, name_of
from flekta.cli import console
from flekta.datasets import ReadOptions, read
from flekta.datasets.language import detect_languages
from flekta.datasets.pipe import is_pipe
from flekta.errors import FlektaError
from flekta.text.conventions import FileHabits

# With less of the text in one language, too much would be analysed as what it is not.
_LEAST_MAIN_SHARE = 0.75
# A smaller share may be the detector's own mistakes.
_LEAST_SHARE_SHOWN = 0.04
_SECONDS_BEFORE_HINT = 2


def detected_language(inputs: Sequence[Path], reading: ReadOptions) -> str:
    """The code of the inputs' language, which the user is told. An unsure guess is an error."""
    if not inputs and not reading.texts:
        raise FlektaError(
            'There is no text, and no --lang. Name a file, a folder or -, or pass --text "...".'
        )
    options = replace(reading, skipped=None if reading.skipped is None else [])
    with _left_unread(inputs):
        shares, likeliest = detect_languages(read(inputs, _any_language(), options))
    if not shares:
        candidates = f" It may be {' or '.join(map(_shown, likeliest))}." if likeliest else ""
        raise FlektaError(f"Cannot tell the language for sure.{candidates} Name it with --lang.")
    code, share = next(iter(shares.items()))
    if share < _LEAST_MAIN_SHARE:
        raise FlektaError(
            f"The texts mix languages: {_listed(shares)}. Part them by language, or name with "
            "--lang the one to analyse them all as."
        )
    if 1 - share < _LEAST_SHARE_SHOWN:
        console.say(f"Detected the language: {_shown(code)}.")
    else:
        console.say(f"The texts mix languages: {_listed(shares)}. Using --lang {code} for all.")
    return code


def _shown(code: str) -> str:
    return f"{name_of(code)} ({code})"


def _listed(shares: Mapping[str, float]) -> str:
    large = {code: share for code, share in shares.items() if share >= _LEAST_SHARE_SHOWN}
    parts = [f"{_shown(code)} {share:.0%}" for code, share in large.items()]
    if len(large) < len(shares):
        parts.append(f"others {1 - sum(large.values()):.0%}")
    return ", ".join(parts)


def _any_language() -> Language:
    """It knows every language's encodings and names of columns."""
    known = [*(offer.item.files for offer in registry().languages), *all_file_habits()]
    encodings = [encoding for habits in known for encoding in habits.encodings]
    habits = FileHabits(
        encodings=tuple(dict.fromkeys(encodings)),
        text_columns=tuple(name for habits in known for name in habits.text_columns),
        label_columns=tuple(name for habits in known for name in habits.label_columns),
        id_columns=tuple(name for habits in known for name in habits.id_columns),
    )
    return Language(code="", name="", default_backend="", files=habits)


@contextmanager
def _left_unread(inputs: Sequence[Path]) -> Iterator[None]:
    """The command then finds its inputs whole, and what it says of them is said once."""
    has_standard_input = Path("-") in inputs
    for path in inputs:
        if path.is_fifo() or path.is_char_device():
            raise FlektaError(f"{path} can be read only once, so name its language with --lang.")
    if has_standard_input and is_pipe(sys.stdin.buffer):
        _store_standard_input()
    start = sys.stdin.buffer.tell() if has_standard_input else 0
    logging.disable(logging.WARNING)
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)
    if has_standard_input:
        sys.stdin.buffer.seek(start)


def _store_standard_input() -> None:
    """Puts a file without a name in its place, which lasts as long as the process."""
    hint = "Waiting for the end of standard input, to tell its language. --lang starts at once."
    timer = threading.Timer(_SECONDS_BEFORE_HINT, console.say, [hint])
    timer.start()
    copy = TemporaryFile()  # noqa: SIM115
    try:
        shutil.copyfileobj(sys.stdin.buffer, copy)
    finally:
        timer.cancel()
    copy.seek(0)
    sys.stdin = TextIOWrapper(copy)
