"""Short, partly labelled sentences for the kinds of text that the treebanks lack."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping

from flekta.plugin import Analysis
from flekta_czech.training.conventions import parse, rows_of, written

_GENDERS = {
    "Masc": "Animacy=Anim|Gender=Masc",
    "Inan": "Animacy=Inan|Gender=Masc",
    "Fem": "Gender=Fem",
    "Neut": "Gender=Neut",
}


def own_sentences(listed: Mapping[tuple[str, Analysis], int]) -> list[list[tuple[str, Analysis]]]:
    """A label stands for the commonest listed reading that fits it."""
    readings: dict[str, list[Analysis]] = defaultdict(list)
    for form, analysis in sorted(listed, key=listed.__getitem__, reverse=True):
        readings[form].append(analysis)
    return [[_token(token, readings) for token in row] for row in rows_of("sentences.txt")]


def _token(token: str, readings: Mapping[str, list[Analysis]]) -> tuple[str, Analysis]:
    form, lemma, label = [*token.split("/"), "", ""][:3]
    values = label.split(",") if label else []
    if lemma == "=":
        lemma = form
    if lemma[:1].isupper():
        return form, Analysis(lemma, "PROPN", _name_features(*values))
    for analysis in readings.get(form.lower(), ()):
        if analysis.lemma == lemma and set(values) <= set(parse(analysis.feats).values()):
            return form, analysis
    return form, Analysis()


def _name_features(gender: str = "", case: str = "") -> str:
    return written(parse(_GENDERS[gender]) | {"Case": case, "Number": "Sing"}) if case else ""
