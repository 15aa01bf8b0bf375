"""Reading through the HTML tags and entities in a text, without losing its offsets.

Angle brackets are common in plain text too, so only what is surely markup counts: `<p>`, `</x>` and
`<x id="1">` do, while `<UNK>`, `<jana@example.org>` and `a<b and c>d` stay text.
"""

from __future__ import annotations

import html
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from flekta.arrays.ragged import Indices, lengths, offsets_of, owners

_INLINE = (
    "a abbr acronym b bdi bdo big cite code del dfn em font i ins kbd mark nobr q s samp small "
    "span strike strong sub sup time tt u var wbr"
)
_BLOCKS = (
    "address article aside blockquote body caption center dd details div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 head header hr html legend li main nav ol option p pre "
    "script section style summary table tbody td tfoot th thead title tr ul"
)
# What a reader sees in place of an element's tags. Those of any other element are a space.
_RENDERINGS = {
    **dict.fromkeys(_INLINE.split(), ""),
    **dict.fromkeys(_BLOCKS.split(), "\n\n"),
    "br": "\n",
    "o:p": "",  # Word puts it into every paragraph.
}
# What ends a stretch whose content is not text either.
_ENDS = {
    "<!--": re.compile("-->"),
    "script": re.compile(r"</script\s*>", re.IGNORECASE),
    "style": re.compile(r"</style\s*>", re.IGNORECASE),
}
_NAME = r"[A-Za-z][A-Za-z0-9]*+(?:[:_-][A-Za-z0-9]++)*+"
# No tag holds another `<`, so time stays linear. Text that was escaped twice has `&amp;nbsp;`.
_MARKUP = re.compile(
    r"&(?:amp;){0,3}(?P<entity>#\d{1,7};|#[xX][0-9A-Fa-f]{1,6};|[A-Za-z][A-Za-z0-9]{1,30};)"
    r"|<!--"
    r"|<(?i:!doctype|\?xml)\s[^<>]*+>"
    rf"|</?(?P<name>{_NAME})(?P<attributes>\s(?:\"[^<\"]*+\"|[^<>])*+|/)?>"
)
_CLOSING_TAG = re.compile(rf"</({_NAME})\s*>")


class _Replacement(NamedTuple):
    start: int
    end: int
    text: str


def may_have_markup(text: str) -> bool:
    return "<" in text or "&" in text


def without_markup(text: str) -> str:
    """The text as a browser shows it: `<p>k&aacute;va</p>` is `káva` between blank lines."""
    return _replaced(text, list(_replacements(text)))


class PlainTexts:
    """Texts without their markup, and the way back from places in them."""

    def __init__(self, originals: Sequence[str]) -> None:
        self.texts = list(originals)
        # Places count through all the texts, with one more between two texts.
        self._original_offsets = offsets_of(lengths(originals) + 1)
        rows = [(-1, -1, 0)]
        for number, text in enumerate(originals):
            if may_have_markup(text):
                found = list(_replacements(text))
                self.texts[number] = _replaced(text, found)
                offset = self._original_offsets.item(number)
                rows += [(offset + start, offset + end, len(new)) for start, end, new in found]
        self.differ = len(rows) > 1
        starts, ends, sizes = np.array(rows).T
        self._shifts = np.cumsum(ends - starts - sizes)  # After each replacement.
        self._plain_ends = ends - self._shifts
        self._plain_starts = self._plain_ends - sizes

    def original_spans(
        self, token_offsets: Indices, starts: Indices, ends: Indices
    ) -> tuple[Indices, Indices]:
        """Where tokens of the plain texts lie. A tag at a token's edge stays outside it."""
        documents = owners(token_offsets.astype(np.int32))
        plain_offsets = offsets_of(lengths(self.texts) + 1)[documents]
        starts, ends = starts + plain_offsets, ends + plain_offsets
        starts = starts + self._shifts[self._plain_ends.searchsorted(starts, "right") - 1]
        ends = ends + self._shifts[self._plain_starts.searchsorted(ends, "left") - 1]
        original_offsets = self._original_offsets[documents]
        return starts - original_offsets, ends - original_offsets


def _replaced(text: str, replacements: list[_Replacement]) -> str:
    parts, done = [], 0
    for start, end, new in replacements:
        parts += [text[done:start], new]
        done = end
    return "".join([*parts, text[done:]])


def _replacements(text: str) -> Iterator[_Replacement]:
    closed = {name.lower() for name in _CLOSING_TAG.findall(text)}
    ends = dict(_ENDS)
    place = 0
    while match := _MARKUP.search(text, place):
        place = match.end()
        if match["entity"]:
            character = html.unescape("&" + match["entity"])
            if len(character) == 1:
                yield _Replacement(match.start(), place, character)
            elif match[0].startswith("&amp;"):  # `R&amp;D;`
                yield _Replacement(match.start(), match.start() + len("&amp;"), "&")
            continue
        new = _rendering(match, closed)
        if new is None:
            continue
        opened = (match["name"] or match[0]).lower()
        if opened in ends and not match[0].startswith("</"):
            if end := ends[opened].search(text, place):
                place = end.end()
            else:  # Then the rest is text, as in `Where do I put <script>?`
                del ends[opened]
        if match[0] != "<!--" or place > match.end():
            yield _Replacement(match.start(), place, new)


def _rendering(tag: re.Match[str], closed: set[str]) -> str | None:
    """What stands for a tag, or `None` if it is rather text. `closed` names the text's end tags."""
    if tag["name"] is None:
        return ""
    name, attributes = tag["name"].lower(), (tag["attributes"] or "").strip()
    if attributes in ("", "/"):
        is_tag = attributes == "/" or name in _RENDERINGS or name in closed
    else:
        is_tag = "=" in attributes
    return _RENDERINGS.get(name, " ") if is_tag else None
