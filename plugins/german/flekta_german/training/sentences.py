"""The treebanks' sentences in one set of conventions, with copies as people type them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from flekta.plugin import Analysis, TreebankSentence, TreebankToken, TreebankWord
from flekta_german.spelling import respell

Sentence: TypeAlias = list[tuple[str, Analysis]]

# One sentence in so many comes once more without capitals.
_LOWER_CASE_ONE_IN = 5
# Where UD German-PUD differs from GSD.
_LEMMAS = {"ander": "anderer", "selb": "selber", "weiterer": "weit"}


def training_sentences(
    treebank: Sequence[TreebankSentence], dictionary: Mapping[str, str]
) -> list[Sentence]:
    sentences = []
    for number, sentence in enumerate(treebank):
        words = [_word(token, dictionary) for token in sentence.tokens]
        joined = _with_hyphens_joined(words, sentence.tokens)
        sentences.append(words)
        if number % _LOWER_CASE_ONE_IN == 0:
            sentences.append([(form.lower(), analysis) for form, analysis in joined])
        elif joined != words:
            sentences.append(joined)
    return sentences


def _word(token: TreebankToken, dictionary: Mapping[str, str]) -> tuple[str, Analysis]:
    form, word = respell(token.form), token.words[0]
    return form, Analysis(_lemma(form, word, dictionary), word.upos, _features(word))


def _lemma(form: str, word: TreebankWord, dictionary: Mapping[str, str]) -> str:
    """A program wrote the treebanks' lemmas. The dictionary mends `streiden` and `Wahlen`."""
    lemma = _LEMMAS.get(word.lemma) or respell(word.lemma)
    listed = dictionary.get(form)
    if word.upos not in ("NOUN", "VERB") or not listed or listed.istitle() != (word.upos == "NOUN"):
        return lemma
    is_plural = word.upos == "NOUN" and "Number=Plur" in word.feats and lemma == form
    is_no_verb = word.upos == "VERB" and not listed.endswith("n")
    return listed if (is_plural or lemma not in dictionary) and not is_no_verb else lemma


def _features(word: TreebankWord) -> str:
    """UD German-PUD has no `VerbForm`, and gives every adverb a degree."""
    feats = word.feats
    if word.upos in ("VERB", "AUX") and "VerbForm" not in feats:
        if "Person" in feats:
            feats += "|VerbForm=Fin"
        else:
            feats = "VerbForm=Part" if "Tense" in feats else "VerbForm=Inf"
    if word.upos == "ADV" and feats == "Degree=Pos":
        feats = ""
    return feats


def _with_hyphens_joined(words: Sentence, tokens: Sequence[TreebankToken]) -> Sentence:
    """The treebanks cut `US-Präsidenten` into three. As one token, its last part inflects."""
    joined: Sentence = []
    for place, (form, analysis) in enumerate(words):
        before = tokens[max(place - 2, 0) : place]
        is_attached = len(before) == 2 and not any(token.space_after for token in before)
        if is_attached and before[1].form == "-" and before[0].form.isalnum() and form.isalpha():
            start = joined[-2][0] + "-"
            lemma = start + analysis.lemma
            joined[-2:] = [(start + form, Analysis(lemma, analysis.upos, analysis.feats))]
        else:
            joined.append((form, analysis))
    return joined
