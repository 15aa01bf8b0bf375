"""Ways of typing that must not change what a word is."""

from __future__ import annotations

import re
import unicodedata

from flekta.text.markup import may_have_markup, without_markup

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
_UNUSUAL = re.compile("[<&" + re.escape("".join(map(chr, _PLAIN))) + "]")
_ACCENTS = re.compile("[\u0300-\u036f]")
# These carry their mark in the letter itself, so Unicode does not decompose them.
_STROKED = str.maketrans("ıłŁøØđĐ", "ilLoOdD")


def normalise(form: str) -> str:
    """A form's spelling, without the ways of typing that do not change what the word is.

    Accents are composed, HTML entities decoded, tags and soft hyphens dropped, and apostrophes
    straightened. Letter case stays.

    Parameters
    ----------
    form : str

    Returns
    -------
    str

    Examples
    --------
    >>> from flekta.plugin import normalise
    >>> normalise("Bursa’da"), normalise("k&aacute;va")
    ("Bursa'da", 'káva')
    """
    if _UNUSUAL.search(form):
        if may_have_markup(form):
            form = without_markup(form).strip() or form
        form = form.translate(_PLAIN) or form
    return unicodedata.normalize("NFC", form)


def lower(text: str) -> str:
    """The usual case folding. Python alone would turn `İ` into two characters."""
    return text.lower().replace("i\u0307", "i")


def strip_diacritics(text: str) -> str:
    """A text as it is typed on a foreign keyboard.

    Parameters
    ----------
    text : str

    Returns
    -------
    str

    Examples
    --------
    >>> from flekta.plugin import strip_diacritics
    >>> strip_diacritics("Kočky ışık")
    'Kocky isik'
    """
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", text))
    return bare if bare.isascii() else unicodedata.normalize("NFC", bare).translate(_STROKED)
