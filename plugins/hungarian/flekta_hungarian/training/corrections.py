"""Mending the treebank's lemmas where it left a word inflected.

Each such slip would become a known lemma that draws other words to it: with `joga` among the
lemmas, `jogaikra` is no longer sure to be `jog`.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from flekta.plugin import Analysis

Token = tuple[str, Analysis]
Sentence = Sequence[Token]

_NOMINALS = ("NOUN", "ADJ", "PROPN", "NUM")
# The features of a verb's lemma: `ír`.
_PLAIN_VERB = ("Definite=Ind", "Mood=Ind", "Number=Sing", "Person=3", "Tense=Pres")


def corrected(sentences: Sequence[Sentence]) -> list[Sentence]:
    """A token whose lemma is wrong, and cannot be mended, stays as context only."""
    tokens = Counter(token for sentence in sentences for token in sentence)
    lemmas: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for (form, analysis), count in tokens.items():
        if not _is_slip(form, analysis):
            lemmas[form.lower(), analysis.upos][analysis.lemma] += count
    mended = {token: _mended(token, lemmas) for token in tokens}
    return [[mended[token] for token in sentence] for sentence in sentences]


def _is_slip(form: str, analysis: Analysis) -> bool:
    """Whether the lemma is the form, though its own tag says that it has a suffix."""
    if "*" in analysis.lemma and "*" not in form:
        return True
    if analysis.lemma.lower() != form.lower() or form.endswith("."):
        return False
    feats = analysis.feats
    if analysis.upos == "VERB":
        is_potential = "Mood=Pot" in feats  # The treebank has `lehet` as a lemma in its own right.
        return bool(feats) and not is_potential and not all(pair in feats for pair in _PLAIN_VERB)
    if analysis.upos not in _NOMINALS:
        return False
    has_case = "Case=" in feats and "Case=Nom" not in feats
    # A name may be plural or possessed as a whole: `Egyesült Államok`.
    return has_case or (analysis.upos == "NOUN" and ("Number=Plur" in feats or "psor" in feats))


def _mended(token: Token, lemmas: Mapping[tuple[str, str], Counter[str]]) -> Token:
    """A slip gets the commonest lemma that its form has elsewhere."""
    form, analysis = token
    if not _is_slip(form, analysis):
        return token
    for lemma, _ in lemmas[form.lower(), analysis.upos].most_common(1):
        return form, Analysis(lemma, analysis.upos, analysis.feats)
    return form, Analysis()
