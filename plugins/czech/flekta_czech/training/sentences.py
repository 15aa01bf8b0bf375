"""Short, partly labelled sentences for the kinds of text that the treebanks lack.

A line of the files in `data/sentences/` is a sentence. Slashes part a token from its labels: the
lemma (`=` is the form itself), then values that its tag must have, parted by commas. A digit is
a case, and the lemma may be left out before it: `Petře/Petr/Masc,Voc`, `se/s/7`, `ženou/7`.
A noun's case also holds for the adjectives and the preposition before it.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping

from flekta.plugin import Analysis
from flekta_czech.training.conventions import DATA, parse, rows_of, written
from flekta_czech.training.verse import CASES

FOLDER = DATA / "sentences"
_GENDERS = {
    "Masc": "Animacy=Anim|Gender=Masc",
    "Inan": "Animacy=Inan|Gender=Masc",
    "Fem": "Gender=Fem",
    "Neut": "Gender=Neut",
}
_MARKS = tuple(".,?!:")
# An unlabelled word gets the reading that has this share of its listed tokens, if one has.
_CERTAIN = 0.97


def own_sentences(listed: Mapping[tuple[str, Analysis], int]) -> list[list[tuple[str, Analysis]]]:
    """A label stands for the commonest listed reading that fits it."""
    rows = [row for path in sorted(FOLDER.glob("*.txt")) for row in rows_of(path)]
    forms = {token.partition("/")[0].lower() for row in rows for token in row}
    readings: dict[str, Counter[Analysis]] = defaultdict(Counter)
    for (form, analysis), count in listed.items():
        if form.lower() in forms:
            readings[form.lower()][analysis] += count
    return [_with_agreement([_token(token, readings) for token in row], readings) for row in rows]


def _with_agreement(
    sentence: list[tuple[str, Analysis]], readings: Mapping[str, Counter[Analysis]]
) -> list[tuple[str, Analysis]]:
    for place in range(len(sentence) - 1, 0, -1):
        (form, analysis), (_, following) = sentence[place - 1 : place + 1]
        if analysis.lemma or following.upos == "ADP" or "Case=" not in following.feats:
            continue
        for option, _ in readings[form.lower()].most_common():
            if option.upos in ("ADJ", "DET", "ADP") and _agree(option, following):
                sentence[place - 1] = form, option
                break
    return sentence


def _agree(dependent: Analysis, head: Analysis) -> bool:
    own, heads = parse(dependent.feats), parse(head.feats)
    shared = (name for name in ("Gender", "Number") if name in own and name in heads)
    return own.get("Case") == heads["Case"] and all(heads[name] in own[name] for name in shared)


def _token(token: str, readings: Mapping[str, Counter[Analysis]]) -> tuple[str, Analysis]:
    form, *labels = token.split("/")
    options = readings[form.lower()]
    if not labels:
        return form, _certain(form, options)
    lemma = "" if labels[0] in CASES else labels.pop(0).replace("=", form)
    values = [CASES.get(value, value) for label in labels for value in label.split(",")]
    is_name = lemma != lemma.lower()
    if is_name and (not values or values[0] in _GENDERS):
        return form, Analysis(lemma, "PROPN", _name_features(*values))
    for analysis, _ in options.most_common():
        has_values = {analysis.upos, *parse(analysis.feats).values()}.issuperset(values)
        if has_values and lemma in ("", analysis.lemma):
            return form, analysis
    # The list has only some of a rare name's cases.
    for analysis, _ in options.most_common() if is_name else ():
        if analysis.lemma == lemma and "Case=" in analysis.feats:
            feats = written(parse(analysis.feats) | {"Case": values[-1]})
            return form, Analysis(lemma, "PROPN", feats)
    return form, Analysis(lemma, "PROPN") if is_name else Analysis()


def _certain(form: str, options: Counter[Analysis]) -> Analysis:
    if form in _MARKS:
        return Analysis(form, "PUNCT")
    for analysis, count in options.most_common(1):
        if count >= _CERTAIN * options.total() and analysis.lemma.islower():
            return analysis
    return Analysis()


def _name_features(gender: str = "", case: str = "") -> str:
    return written(parse(_GENDERS[gender]) | {"Case": case, "Number": "Sing"}) if case else ""
