"""Common Czech: the endings that people say and type, derived from the standard forms."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from flekta.plugin import Analysis
from flekta_czech.training.conventions import rows_of

# What a tag must match, a standard ending, and what is said instead.
_RULES = [
    (re.compile(tag), standard, spoken)
    for tag, pairs in {
        "(ADJ|DET) .*Case": "ý:ej ého:ýho ému:ýmu ých:ejch ým:ejm ými:ýma ými:ejma ími:íma",
        "NOUN .*Case=Ins.*Plur": "mi:ma",
        "NOUN .*Case=Ins.*(Masc|Neut).*Plur": "y:ama",
        "VERB .*Sing.*Person=1": "ji:ju",
        "VERB .*Ind.*Plur.*Person=1": "eme:em",
        "VERB .*Plur.*Person=3": "ují:ujou ají:aj ějí:ěj",
    }.items()
    for standard, spoken in (pair.split(":") for pair in pairs.split())
]
# The guesser extends the rules to rarer words.
_LEAST_COUNT = 6
_SPOKEN_COUNT = 50


def colloquial_forms(
    listed: Mapping[tuple[str, Analysis], int],
) -> Iterator[tuple[str, Analysis, int]]:
    """Never a form that is a standard word already: `nesem` is made, and `kolem` is not."""
    standard_forms = {form for form, _ in listed}
    for (form, analysis), count in listed.items():
        if count >= _LEAST_COUNT:
            for tag, standard, spoken in _RULES:
                if form.endswith(standard) and tag.match(f"{analysis.upos} {analysis.feats}"):
                    said = form.removesuffix(standard) + spoken
                    if said not in standard_forms:
                        yield said, analysis, count // _LEAST_COUNT
    for lemma, upos, feats, *forms in rows_of("spoken.txt"):
        yield from (
            (form, Analysis(lemma, upos, feats.strip("_")), _SPOKEN_COUNT) for form in forms
        )
