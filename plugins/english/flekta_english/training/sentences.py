"""The treebank's sentences, cut both as flekta cuts them and as they are written."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from typing import TypeAlias

from flekta.plugin import Analysis, TreebankSentence, TreebankWord

Sentence: TypeAlias = list[tuple[str, Analysis]]

_DROPPED_FEATURES = ("Typo=", "Style=", "ExtPos=")
# A misspelling keeps its lemma if the treebank has it twice, and in this share of the form's uses.
_USUAL_SHARE = 0.03


def training_sentences(treebank: Sequence[TreebankSentence]) -> list[Sentence]:
    """A sentence with `don't` or `Mr.` comes twice, as a user may bring those as tokens."""
    slips = _slips([word for sentence in treebank for word in sentence.words])
    sentences = []
    for sentence in treebank:
        words = [
            piece
            for word in sentence.words
            for piece in _with_stop_apart(word.form, _analysis(word, slips))
        ]
        tokens = [(token.form, _analysis(token.words[0], slips)) for token in sentence.tokens]
        sentences += [words] if len(words) == len(tokens) else [words, tokens]
    return sentences


def _slips(words: Sequence[TreebankWord]) -> set[tuple[str, str]]:
    """Forms with lemmas that should teach nothing: `the` for `they`, `any` in `any one`."""
    uses = Counter(word.form.lower() for word in words)
    mended = Counter((w.form.lower(), w.lemma.lower()) for w in words if "Typo=Yes" in w.feats)
    return {
        (form, lemma)
        for (form, lemma), count in mended.items()
        if form != lemma and (count < max(2, _USUAL_SHARE * uses[form]) or "@" in lemma)
    }


def _analysis(word: TreebankWord, slips: Collection[tuple[str, str]]) -> Analysis:
    if "Typo=Yes" in word.feats and (word.form.lower(), word.lemma.lower()) in slips:
        return Analysis("", word.upos)
    # `m` is `million` there, but as often a metre, and `b` the second of a list.
    lemma = word.form if len(word.form) == 1 and word.upos == "NUM" else word.lemma
    features = (pair for pair in word.feats.split("|") if not pair.startswith(_DROPPED_FEATURES))
    return Analysis(lemma, word.upos, "|".join(features))


def _with_stop_apart(form: str, analysis: Analysis) -> Sentence:
    """flekta reads `Mr.` as `Mr` and a stop."""
    if form.endswith(".") and form[-2:-1].isalpha():
        return [(form[:-1], analysis), (".", Analysis(".", "PUNCT"))]
    return [(form, analysis)]
