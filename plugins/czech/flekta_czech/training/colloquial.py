"""Common Czech: the endings that people say and type, derived from the standard forms."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from flekta.plugin import Analysis
from flekta_czech.training.conventions import rows_of
from flekta_czech.training.vocabulary.usage import CORPUS_SIZE

# What a tag must match, a listed ending, and what is also said or written.
_RULES = [
    (re.compile(tag), standard, spoken)
    for tag, pairs in {
        "(ADJ|DET) .*Case": "ý:ej ého:ýho ému:ýmu ých:ejch ým:ejm ými:ýma ými:ejma ími:íma",
        "(NOUN|PROPN) .*Case=Ins.*Plur": "mi:ma",
        "(NOUN|PROPN) .*Case=Ins.*(Masc|Neut).*Plur": "y:ama i:ema",
        "VERB .*Sing.*Person=1": "ji:ju ím:im žu:ži šu:ši",
        "VERB .*Ind.*Plur.*Person=1": "eme:em",
        "VERB .*Plur.*Person=3": "jí:jou žou:ží šou:ší ají:aj ějí:ěj ejí:ej",
        "ADV .*Degree=(Cmp|Sup)": "ji:jc",
    }.items()
    for standard, spoken in (pair.split(":") for pair in pairs.split())
]
_STANDARD_ENDINGS = tuple(standard for _, standard, _ in _RULES)
# A spoken form that wordfreq lacks is listed if the standard one has so many tokens. The guesser
# extends the rules to rarer words.
_LEAST_COUNT = 40
_SPOKEN_COUNT = 50
# A pronoun's rarer readings in the verse are archaic or wrong.
_LEAST_PRONOUN_COUNT = 8
# A hyphen stands for the pronoun's form.
_COMPOUNDS = {
    "ten": "-hle -to tam-",
    "takový": "-hle -to",
    **dict.fromkeys(("jaký", "který", "kdo", "co"), "-koliv -koli -si ně-"),
}
# Nobody pronounces the `j` of `jsem`, and many leave it out in writing.
_SILENT_J = re.compile("j(sem|sme|ste|sou)", re.IGNORECASE)

Sentence = Sequence[tuple[str, Analysis]]


def colloquial_forms(
    listed: Mapping[tuple[str, Analysis], int], frequencies: Mapping[str, float]
) -> Iterator[tuple[str, Analysis, int]]:
    """Never a form that is a standard word already: `nesem` is made, and `kolem` is not.

    An imperative is no obstacle: `starej` is far more often `starý`.
    """
    standard_forms = {form.lower() for form, analysis in listed if "Mood=Imp" not in analysis.feats}
    for (form, analysis), count in listed.items():
        if not form.endswith(_STANDARD_ENDINGS):
            continue
        for tag, standard, spoken in _RULES:
            if form.endswith(standard) and tag.match(f"{analysis.upos} {analysis.feats}"):
                said = form.removesuffix(standard) + spoken
                tokens = frequencies.get(said.lower(), 0) * CORPUS_SIZE
                if said.lower() not in standard_forms and (tokens or count >= _LEAST_COUNT):
                    yield said, analysis, max(1, min(count, round(tokens)))


def compound_pronouns(
    listed: Mapping[tuple[str, Analysis], int], frequencies: Mapping[str, float]
) -> Iterator[tuple[str, Analysis, int]]:
    """The forms in use of pronouns that inflect inside: `jakéhokoli`, `tomuhle`, `nějakému`."""
    for (form, analysis), count in listed.items():
        if analysis.upos in ("PRON", "DET") and count >= _LEAST_PRONOUN_COUNT:
            for compound in _COMPOUNDS.get(analysis.lemma, "").split():
                word = compound.replace("-", form)
                if tokens := frequencies.get(word, 0) * CORPUS_SIZE:
                    share = count / (frequencies.get(form, 1) * CORPUS_SIZE)
                    lemma = compound.replace("-", analysis.lemma)
                    found = Analysis(lemma, analysis.upos, analysis.feats)
                    yield word, found, 1 + round(tokens * min(share, 1))


def spoken_words() -> Iterator[tuple[str, Analysis, int]]:
    for lemma, upos, feats, *forms in rows_of("spoken.txt"):
        for form in forms:
            yield form, Analysis(lemma, upos, feats.strip("_")), _SPOKEN_COUNT
    for upos, *words in rows_of("uninflected.txt"):
        yield from ((word, Analysis(word, upos), _SPOKEN_COUNT) for word in words)


def without_silent_j(sentences: Sequence[Sentence]) -> Iterator[Sentence]:
    """The sentences that have such a form of `být`, as they are typed in a hurry."""
    for sentence in sentences:
        typed = [(_without_j(form), analysis) for form, analysis in sentence]
        if typed != list(sentence):
            yield typed


def _without_j(form: str) -> str:
    if not _SILENT_J.fullmatch(form):
        return form
    return form[1:].capitalize() if form[0].isupper() else form[1:]
