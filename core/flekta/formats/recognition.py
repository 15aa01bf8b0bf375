"""Telling what `analyze` wrote, which it may replace, from the user's other files."""

from __future__ import annotations

from flekta.runtime.output import OutputKind

_TABLE = rb"\A(?:# .*\n)+(?:form +lemma|\Z)"
_CONLLU = rb'(?m:^# flekta = \{"format")'
_JSON_LINES = rb'\A\{"id": .*", "sentences": \[(?:\]\}|\[\{"form": )'
_PARQUET = rb'\APAR1(?s:.*)flekta(?s:.{1,3})\{"format"'
_VERTICAL = (
    rb"\A(?:<doc id=.*>\n</doc>\n)*(?:<doc id=.*>\n<s>\n(?:[^\t\n]*\t){4}(?:_|[NPV]G:\d+)\n|\Z)"
)
# The header of CSV, or the same names among a workbook's cells.
_TOKEN_ROWS = rb"(?:,|</t>.{1,80}?>)".join(b"id sentence token form lemma upos feats stem".split())

# Lemmas carry no mark, but they lack what prose, tables and binary files have. Punctuation counts
# only after a word that is all letters, since `12.`, `3,5` and `:)` are lemmas.
_WORD = rb"(?:\A|[ \n])[A-Za-z\xc3-\xc5\x80-\xbf]+"
_NOT_IN_LEMMAS = (
    rb"[\x00-\x09\x0b-\x1f]",  # A tab, a carriage return or binary data.
    rb"  | \n|\n ",  # Lemmas are parted by single spaces.
    _WORD + rb"(?:[,;!?]|\.(?:\s|\Z))",
    rb'\A[\[{]\s*["{]',  # JSON.
)
_LEMMAS = rb"\A(?!(?s:.*?)(?:" + b"|".join(_NOT_IN_LEMMAS) + b"))"

_ANALYSES = b"|".join([_TABLE, _CONLLU, _JSON_LINES, _PARQUET, _VERTICAL, _TOKEN_ROWS])
ANALYSES = OutputKind("a result of flekta analyze", _ANALYSES)
LEMMAS = OutputKind("a result of flekta analyze", _ANALYSES + b"|" + _LEMMAS)
