"""What a token looks like.

Every look ahead is bounded or runs over what the token then takes, so time stays linear.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from flekta.text.conventions import Orthography
from flekta.text.spelling import APOSTROPHES, INVISIBLE

_LETTER = rf"[\p{{L}}\p{{M}}{INVISIBLE}]"
_LETTER_OR_DIGIT = rf"[\p{{L}}\p{{N}}\p{{M}}{INVISIBLE}\u200d]"
_APOSTROPHE = f"[{APOSTROPHES}]"
_LABEL = r"[\w-]{1,63}+"
_PATH = rf"[^\s<>\"„“”«»{APOSTROPHES}]*[\w/=]"
_DOMAINS = ("com", "org", "net", "edu", "gov", "info", "biz", "io", "eu")

EMAIL = rf"\w[\w.+%'-]{{0,63}}+@{_LABEL}(?:\.{_LABEL}){{1,8}}"
HASHTAG = r"\#\w++"
MENTION = r"@\w++"
NUMBER = r"\d{4}-\d\d-\d\d(?!\d)|\d++(?:[.,:/]\d++)++"
DOTTED = r"\p{L}{1,2}+(?:\.\p{L}(?!\p{L})){1,5}+"  # `U.S`, `Ph.D`
EMOTICON = r"[:;]-?(?:\)++|\(++|[DPp]++(?!\w))|<3++(?![\d.,]\d|\d)"
_PICTURE = r"[\p{Extended_Pictographic}\p{So}][\p{Emoji_Modifier}\p{M}\U000e0020-\U000e007f]*+"
EMOJI = rf"\p{{Regional_Indicator}}{{2}}|{_PICTURE}(?:\u200d{_PICTURE})*+"


def url_pattern(domains: Iterable[str]) -> str:
    known = "|".join((*_DOMAINS, *domains))
    host = rf"\w[\w-]{{0,62}}+(?:\.{_LABEL}){{0,4}}"
    return (
        rf"(?i:(?:https?|ftp)://|www\.){_PATH}"
        rf"|{host}\.[a-z]{{2,12}}+(?::\d{{1,5}})?/{_PATH}"
        rf"|{host}\.(?:{known})(?:\.[a-z]{{2}})?(?!\w)"
    )


def _word_pattern(orthography: Orthography) -> str:
    joiner = f"[{APOSTROPHES}‐‑-]" if orthography.hyphens_join else _APOSTROPHE
    if orthography.endings_after_colon:
        joiner = rf"(?:{joiner}|:(?=\p{{Ll}}))"
    inner, special = _LETTER_OR_DIGIT, []
    if orthography.stops_join:
        special.append(rf"{DOTTED}(?!{_LETTER_OR_DIGIT})")
    if orthography.clitics:
        listed = "|".join(map(re.escape, orthography.clitics)).replace("'", _APOSTROPHE)
        clitic = rf"(?<=[\p{{L}}\p{{N}}\p{{M}}]|\p{{L}}\.)(?i:{listed})(?!{_LETTER_OR_DIGIT})"
        inner, joiner = f"(?:(?!{clitic}){inner})", f"(?!{clitic}){joiner}"
        special.append(clitic)
    for contraction in orthography.contractions:
        first, second = map(re.escape, contraction.split())
        special.append(f"(?i:{first}(?={second}(?!{_LETTER_OR_DIGIT})))")
    return "|".join([*special, rf"{inner}++(?:{joiner}{_LETTER}{inner}*+)*+"])


def token_pattern(orthography: Orthography) -> str:
    """Matches each token of a piece of text without white space."""
    whole = "|".join((EMAIL, url_pattern(orthography.domains), HASHTAG, MENTION, NUMBER))
    whole = f"(?:{whole})"
    if orthography.endings_after_apostrophe:
        ending = f"{_APOSTROPHE}{_LETTER}++"
        whole = rf"{whole}(?:{ending})?|(?:{_LETTER}{{1,4}}+\.){{1,5}}+{ending}"  # A.Ş.'nin
    if orthography.hyphens_join:  # Hungarian `3,5%-os` and `§-a`, German `2,5-Zimmer-Wohnung`
        part = rf"[‐‑-]{_LETTER}{_LETTER_OR_DIGIT}*+"
        whole = rf"(?:\d++(?:[.,:/]\d++)*+[%.]?|§)(?:{part})++(?![@/]|\.\w)|{whole}"
    kinds = (
        whole,  # Before a word, which would take the `bilgi` of `bilgi@example.org`.
        _word_pattern(orthography),
        EMOTICON,
        EMOJI,
        r"\.{2,}+|-{2,}+|''|’’|``",
        ".",
    )
    token = rf"[{INVISIBLE}]*+(?:{'|'.join(kinds)})[\p{{M}}{INVISIBLE}]*+|[{INVISIBLE}]++"
    if orthography.elisions:
        elided = "|".join(map(re.escape, orthography.elisions))
        token = rf"(?i:{elided}){_APOSTROPHE}(?=\p{{L}})|{token}"
    # `Ankara'da,` is common, and needs none of the costly looks ahead.
    cuts_at_apostrophes = orthography.elisions or orthography.clitics
    quick = "" if cuts_at_apostrophes else rf"\p{{L}}++{_APOSTROPHE}\p{{L}}++(?=[,.]?$)|"
    return rf"{quick}[,.]$|{token}"
