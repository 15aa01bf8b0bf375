"""Any foma transducer whose analyses are written as Oflazer's or as TRmorph's."""

from __future__ import annotations

import re
import shutil
import subprocess
from collections import defaultdict
from functools import cache, partial
from pathlib import Path

from flekta.plugin import Analysis, FlektaError, Steps, checksum_of
from flekta_turkish import DATA, fold
from flekta_turkish.morphology.alphabet import capitalised
from flekta_turkish.wrappers.notation import analysis_of, grouped
from flekta_turkish.wrappers.wrapper import Wrapper

_UNKNOWN = "+?"
_OFLAZER = re.compile(r"(.+?)((?:\+[^+^]+)+(?:\^DB(?:\+[^+^]+){2,})*)")
_TRMORPH = re.compile(r"(.+?)<((?:[^<>]+><)*[^<>]+)>")


def load(model: str | None) -> Steps:
    if shutil.which("flookup") is None:
        raise FlektaError(
            "flookup is not installed. Run: apt install foma-bin (or: brew install foma)"
        )
    if model is None:
        raise FlektaError("Name a transducer that foma has saved: --backend flookup:FILE")
    path = Path(model).expanduser()
    if not path.is_file():
        raise FlektaError(f"There is no transducer file {model}.")
    return Steps([Wrapper(partial(_look_up, path.resolve()))], checksum_of(path))


def _look_up(transducer: Path, words: list[str]) -> list[list[Analysis]]:
    """Transducers list common words in small letters, and names with one capital."""
    spellings = [
        {word, fold(word), capitalised(fold(word)) if word.isupper() else word} for word in words
    ]
    found = _run(transducer, sorted(set().union(*spellings)))
    return [[analysis for each in ways for analysis in found[each]] for ways in spellings]


def _run(transducer: Path, words: list[str]) -> dict[str, list[Analysis]]:
    lines = "".join(f"{word}\n" for word in words).encode()
    done = subprocess.run(["flookup", transducer], input=lines, capture_output=True)
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip() or f"status {done.returncode}"
        raise FlektaError(f"flookup failed on {transducer} ({reason}). Did foma save that file?")
    found = defaultdict(list)
    for line in done.stdout.decode(errors="replace").split("\n"):
        word, _, written = line.partition("\t")
        if written and written != _UNKNOWN:
            found[word].append(_analysis(written))
    return found


def _analysis(written: str) -> Analysis:
    if match := _TRMORPH.fullmatch(written):
        tags = (new for tag in match[2].split("><") for new in _from_trmorph(tag))
        return analysis_of(match[1], grouped(tags), written)
    if match := _OFLAZER.fullmatch(written):
        return analysis_of(match[1], match[2])
    return Analysis(written, source="adapter")  # A stemmer's output has no tags.


def _from_trmorph(tag: str) -> list[str]:
    """`N:prop` is listed whole. `Postp:adv:nomC` is not, so `Postp` serves."""
    known = _trmorph_tags()
    while ":" in tag and tag.lower() not in known:
        tag = tag.rpartition(":")[0]
    return known.get(tag.lower(), [tag.capitalize()])


@cache
def _trmorph_tags() -> dict[str, list[str]]:
    lines = (DATA / "trmorph.txt").read_text(encoding="utf-8").splitlines()
    rows = (line.split() for line in lines if line and not line.startswith("#"))
    return {theirs: ours for theirs, *ours in rows}
