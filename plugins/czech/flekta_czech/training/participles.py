"""Passive participles: the lists give the verb as their lemma, and UD gives the adjective."""

from __future__ import annotations

import re

_SHORT = re.compile(r"(.+(?:[áeě]n|[aáeěiuy]t))[aoyi]?")
# Without a tag, `-t` is an infinitive, and `zapomeni` and `pleti` are no participles either.
_SURELY_SHORT = re.compile(r".+(?:[áeě]n[aoy]?|[áeě]ni|nut[aoyi]?|[aáeěiy]t[aoy])")


def long_participle(form: str, negated: bool) -> str:
    """`zastoupený` for `zastoupena`, or nothing if the form is no short participle."""
    match = _SHORT.fullmatch(form.removeprefix("ne") if negated else form)
    return re.sub("án$", "an", match[1]) + "ý" if match else ""


def participle_of(form: str, lemma: str) -> str:
    """The same for an untagged form and its lemma."""
    is_verb = lemma.islower() and lemma.endswith(("t", "ci"))
    if not is_verb or not _SURELY_SHORT.fullmatch(form) or form[:-1].endswith(lemma):
        return ""
    if lemma.startswith(form.rstrip("aoyi").removeprefix("ne")):  # `kontinent`, `zapomeni`
        return ""
    negated = form.startswith("nene" if lemma.startswith("ne") else "ne")
    return long_participle(form, negated)
