"""What a line of CoNLL-U or JSON may hold, and the escapes for all else."""

from __future__ import annotations

import json
import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from flekta.arrays.ragged import Flags, offsets_of
from flekta.arrays.strings import Strings

_SHORT = {" ": "s", "\t": "t", "\r": "r", "\n": "n", "|": "p", "\\": "\\"}
_LONG = {letter: character for character, letter in _SHORT.items()}
_UNFIT = re.compile(r"[\s\x00-\x1f\x7f\ufffd|\\]|^\u0338")  # After `=`, U+0338 would make `≠`.
_NOT_ASCII = re.compile(r"[^!-~]|[|\\]")
_ESCAPE = re.compile(r"\\(u[0-9A-Fa-f]{4}|U000[0-9A-F]{5}|U0010[0-9A-F]{4}|[strnp\\])")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f\ufffd]")  # The UD validator takes U+FFFD for damage.
_UNFIT_FOR_JSON = re.compile("[\x85\u2028\u2029\ufffd]")
_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=str).encode
# In UTF-8: controls and space, DEL, the first byte of U+0080 to U+00BF, and all from U+0300 on.
_IS_ODD_BYTE = np.isin(np.arange(256), [*range(0x21), 0x7F, 0xC2, *range(0xCC, 0x100)])


def escape(value: str) -> str:
    """For MISC. Those of UD's `SpacesAfter` (`\\s`, `\\n`, `\\p` and so on), and `\\u2028`."""
    escaped = _UNFIT.sub(_escaped, value)
    is_composed = unicodedata.is_normalized("NFC", escaped) and "\\" not in escaped
    return escaped if is_composed else _NOT_ASCII.sub(_escaped, value)


def _escaped(match: re.Match[str]) -> str:
    code = ord(match[0])
    return "\\" + _SHORT.get(match[0], f"u{code:04X}" if code < 0x10000 else f"U{code:08X}")


def unescape(value: str) -> str:
    return _ESCAPE.sub(lambda match: _LONG.get(match[1]) or chr(int(match[1][1:], 16)), value)


def presentable(value: str) -> str:
    """For FORM, LEMMA and comments, which have no escapes: composed, and on one line."""
    return unicodedata.normalize("NFC", _CONTROLS.sub("?", " ".join(value.split()))) or "_"


def json_line(value: Any) -> str:
    """JSON that stays one line for any reader, and that Unicode normalisation leaves alone."""
    try:
        line = _encode(value)
    except ValueError:  # JSON has no NaN.
        return json_line(json.loads(json.dumps(value, default=str), parse_constant=lambda _: None))
    if _UNFIT_FOR_JSON.search(line) or not unicodedata.is_normalized("NFC", line):
        return json.dumps(value, default=str)
    return line


class Rewritten(NamedTuple):
    strings: Strings
    is_changed: Flags  # Per item.


def rewritten(strings: Strings, function: Callable[[str], str], marks: bytes = b"") -> Rewritten:
    """Apply an escape, asking it only about the values that it might change.

    Those have white space, a control character, a character from U+0300 on, or one of `marks`.
    """
    is_odd_byte = _IS_ODD_BYTE.copy()
    is_odd_byte[list(marks)] = True
    odd_before = offsets_of(is_odd_byte.take(strings.data))
    suspects = np.flatnonzero(odd_before.take(strings.ends) > odd_before.take(strings.starts))
    values = replace(strings, ids=np.arange(len(strings.starts)))
    changes = {}
    for number, old in zip(suspects.tolist(), values.take(suspects).tolist(), strict=True):
        if (new := function(old)) != old:
            changes[number] = new
    is_changed = np.zeros(len(values.ids), np.bool_)
    is_changed[list(changes)] = True
    return Rewritten(values.patched(changes).take(strings.ids), is_changed.take(strings.ids))
