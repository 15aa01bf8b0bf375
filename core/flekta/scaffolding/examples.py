"""The sentences that a new plugin's tests start with."""

from __future__ import annotations

from collections.abc import Sequence

from flekta.analysis.analyser import Analyser
from flekta.formats.conllu.treebank import TreebankSentence

_PLACEHOLDERS = ("Lorem ipsum dolor sit amet.", "Consectetur 2 adipiscing elit!")
_USUAL_TOKENS = 8
_TRIED, _KEPT = 30, 3


def choose_examples(analyser: Analyser, sentences: Sequence[TreebankSentence]) -> dict[str, str]:
    """Texts with the lemmas that the analyser gives: short ones, and right where it can be."""
    by_length = sorted(sentences, key=lambda sentence: abs(len(sentence.tokens) - _USUAL_TOKENS))
    wanted = {
        " ".join(sentence.text.split()): [token.analysis.lemma for token in sentence.tokens]
        for sentence in by_length[:_TRIED]
    }
    documents = analyser.analyze(list(wanted) or _PLACEHOLDERS)
    given = {document.text: [token.lemma for token in document] for document in documents}
    right_first = sorted(given, key=lambda text: given[text] != wanted.get(text))
    return {text: " ".join(given[text]) for text in right_first[:_KEPT]}
