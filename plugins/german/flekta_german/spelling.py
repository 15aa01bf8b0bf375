"""Reading `ae`, `oe`, `ue` and `ss` as the letters that a foreign keyboard lacks."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

# Written by the training: words such as `Poet` and `Hinweisschild`, which the rules would spoil.
AS_TYPED = Path(__file__).parent / "data" / "as-typed.txt"

_UMLAUTS = {"a": "ä", "o": "ö", "u": "ü", "A": "Ä", "O": "Ö", "U": "Ü"}
_MAY_STAND_IN = re.compile("[aou]e|ss", re.IGNORECASE)
_HAS_UMLAUT = re.compile("[äöü]", re.IGNORECASE)
_UMLAUT = re.compile(
    r"""
    ( [ao] | (?<![aqäe])u | (?<=ge)u(?=eb) ) e  # Not in Bauer, Quelle or neue, but in geübt.
    (?<![dtx]ue(?=ll))                          # Not in aktuell or sexuell,
    (?! i(?!s) | $ )                            # nor in Videoeingang or Statue.
    """,
    re.IGNORECASE | re.VERBOSE,
)
# Few roots have `ß`. Each is given up to its `ss`, with what must or must not stand around it.
_SHARP_S = re.compile(
    r"""
    ( stra(?=ss[eb]) | gr[oöuü](?=ss(?![io]$|ist)) | f[uü](?=ss(?!el)) | sp[aä](?=ss(?!ag|io|iv))
    | st[oö] | bl[oö](?=ss(?!om)) | sü | gefä | preu | so(?=ssen?$) | bu(?=ssgeld) | bü | klö
    | ma(?=ss(?:$|es$|nahm|st[aä]b|gab|geb|gesch|l[io])) | (?:aus|ger|cher|^der|nder)ma(?=ssen?$)
    | mä(?=ss(?:ig|e.?$|$)) | (?:^|dr)au(?=sse(?:n(?!d)|r)) | strau | äu
    | (?:h|(?<![pkg])r|fl|b|sch|schm|schw|schl|^w|eiw)ei(?=ss(?!ag|ch))
    | (?:l|g|n|h|st|sp|spr)ie
    | (?:^s?|bes|verg|fr)[aä](?=ss(?:en)?$)
    ) ss
    """,
    re.IGNORECASE | re.VERBOSE,
)


def respell(form: str) -> str:
    """`Grüße` for `Gruesse`."""
    if not _MAY_STAND_IN.search(form) or form.lower() in _as_typed():
        return form
    return "-".join(map(_respelled_part, form.split("-")))


def _respelled_part(part: str) -> str:
    return part if part.lower() in _as_typed() else by_rule(part)


def by_rule(word: str) -> str:
    if not word.isalpha() or not _MAY_STAND_IN.search(word):
        return word
    if not _HAS_UMLAUT.search(word):  # Or else its writer has the keys.
        word = _UMLAUT.sub(lambda match: _UMLAUTS[match[1]], word)
    sharp_s = "ẞ" if word.isupper() else "ß"
    return _SHARP_S.sub(lambda match: match[1] + sharp_s, word)


@cache
def _as_typed() -> frozenset[str]:
    return frozenset(AS_TYPED.read_text(encoding="utf-8").split())
