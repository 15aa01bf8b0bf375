"""Our analyses written into a user's own CoNLL-U, whose comments and other columns stay."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from flekta.formats.layers import used_analyses
from flekta.text.documents import Documents
from flekta.text.spelling import lower

SURFACE_ATTRIBUTES = ("SpaceAfter", "SpacesAfter", "SpacesBefore", "ExactForm", "Placeholder")
ANALYSIS_ATTRIBUTES = ("Stem", "Source", "ExactLemma", "Chunk")
DOCUMENT_COMMENT = re.compile(
    r"#\s*(?:(?P<new>newdoc)(?:[ _]id)?\s*(?:=(?P<id>.*)|$)"
    r'|(?P<name>flekta|labels|columns|exact_id)\s*=\s*(?P<json>[\[{"].*))'
)
PLACEHOLDER = re.compile(r"1(\t_){8}\tPlaceholder=Yes(\|.*)?")

_WORD = re.compile(r"[0-9]+\t")


def merge(documents: Documents, headers: list[str], own: str) -> str:
    """`own` is what we would write without the user's lines. It has the same words."""
    ours = (line.split("\t") for line in own.split("\n") if _WORD.match(line))
    replaced = {*ANALYSIS_ATTRIBUTES, *used_analyses(documents)[0].extras}
    parts = []
    for header, lines in zip(headers, documents.lines or (), strict=True):
        merged = "\n".join(_merged(lines.split("\n"), ours, replaced)).strip("\n")
        # `global.columns` must be a file's first line.
        first, _, rest = merged.partition("\n")
        is_global = first.startswith("# global.columns")
        parts.append(f"{first}\n{header}{rest}\n\n" if is_global else f"{header}{merged}\n\n")
    return re.sub(r"\n\n\n+", "\n\n", "".join(parts))


def _merged(lines: list[str], ours: Iterator[list[str]], replaced: set[str]) -> Iterator[str]:
    in_header = True
    for line in lines:
        if _WORD.match(line) and not PLACEHOLDER.fullmatch(line):
            yield _word(line.split("\t"), next(ours), replaced)
        elif not (in_header and DOCUMENT_COMMENT.match(line)):
            yield line if line.strip() else ""
        in_header = in_header and (line.startswith("#") or not line.strip())


def _word(given: list[str], ours: list[str], replaced: Collection[str]) -> str:
    """A back end without tags leaves the given ones, as do a multi-word token's later words."""
    if ours[2] != "_" or given[2] == "_":
        given[2] = ours[2] if ours[2] != "_" else lower(given[1])
    if ours[3] != "_":
        given[3], given[5] = ours[3], ours[5]
    misc = _without(given[9], replaced) + _without(ours[9], SURFACE_ATTRIBUTES)
    return "\t".join([*(cell or "_" for cell in given[:9]), "|".join(dict.fromkeys(misc)) or "_"])


def _without(misc: str, names: Collection[str]) -> list[str]:
    return [item for item in misc.split("|") if item.partition("=")[0] not in (*names, "_", "")]
