"""Ways of typing that must not change what a word is."""

from __future__ import annotations

import re
import unicodedata

# U+0092 is the Windows apostrophe after a wrong decoding; real news text has it.
APOSTROPHES = "'’‘´`ʼ′\u0092"
INVISIBLE = "\u00ad\u200b\u200c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\ufeff"

_PLAIN = {
    **dict.fromkeys(map(ord, APOSTROPHES), "'"),
    **dict.fromkeys(map(ord, INVISIBLE), ""),
    **dict.fromkeys(map(ord, "‐‑"), "-"),
    **dict.fromkeys(map(ord, "\u00a0\u2007\u2009\u202f"), " "),
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},  # ﬁ
    **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},  # Full-width Latin
}
_UNUSUAL = re.compile("[" + re.escape("".join(map(chr, _PLAIN))) + "]")
_ACCENTS = re.compile("[\u0300-\u036f]")
# These carry their mark in the letter itself, so Unicode does not decompose them.
_STROKED = str.maketrans("ıłŁøØđĐ", "ilLoOdD")


def normalise(form: str) -> str:
    """Compose accents, drop soft hyphens and straighten apostrophes. Letter case stays."""
    if _UNUSUAL.search(form):
        form = form.translate(_PLAIN) or form
    return unicodedata.normalize("NFC", form)


def lower(text: str) -> str:
    """The usual case folding. Python alone would turn `İ` into two characters."""
    return text.lower().replace("i\u0307", "i")


def strip_diacritics(text: str) -> str:
    """`kočky` as typed on a foreign keyboard: `kocky`."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", text))
    return bare if bare.isascii() else unicodedata.normalize("NFC", bare).translate(_STROKED)
