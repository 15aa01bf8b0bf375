"""flekta, simplemma or spaCy on one treebank. It prints accuracy and speed as JSON.

python -m benchmarks.peers.lemmatisers flekta|simplemma|spacy CODE MODEL TREEBANK
"""

import gc
import json
import sys
import time
from collections.abc import Iterator, Sequence
from itertools import accumulate
from statistics import fmean
from typing import Any, Protocol

import flekta
from flekta.analysis.trainable.training.compounds import without_compound_marks
from flekta.plugin import Analysis, TreebankSentence, read_treebank
from flekta.runtime.kernels import compiling_at_once

# It loads each model, and leaves no word of the treebank in a cache.
_WARM_UP = "Lorem ipsum, dolor sit amet. Consectetur adipiscing elit?"


class Lemmatiser(Protocol):
    def lemmatise(self, texts: Sequence[str]) -> Sequence[Sequence[str]]: ...

    def annotate(self, sentences: Sequence[list[str]]) -> Iterator[Analysis]: ...


class Flekta:
    def __init__(self, code: str, backend: str) -> None:
        self._analyser = flekta.load(code, backend)

    def lemmatise(self, texts: Sequence[str]) -> Sequence[Sequence[str]]:
        return self._analyser.lemmatise(texts)

    def annotate(self, sentences: Sequence[list[str]]) -> Iterator[Analysis]:
        for document in self._analyser.analyze(sentences):
            yield from (
                Analysis(token.lemma, token.upos, token.analysis.feats) for token in document
            )


class Simplemma:
    def __init__(self, code: str, _: str) -> None:
        import simplemma

        self._code = code
        self._lemmatiser = simplemma.Lemmatizer()

    def lemmatise(self, texts: Sequence[str]) -> Sequence[Sequence[str]]:
        return [list(self._lemmatiser.get_lemmas_in_text(text, self._code)) for text in texts]

    def annotate(self, sentences: Sequence[list[str]]) -> Iterator[Analysis]:
        for forms in sentences:
            yield from (Analysis(self._lemmatiser.lemmatize(form, self._code)) for form in forms)


class Spacy:
    def __init__(self, _: str, model: str) -> None:
        import spacy

        self._pipeline: Any = spacy.load(model, exclude=["parser", "senter", "ner"])

    def lemmatise(self, texts: Sequence[str]) -> Sequence[Sequence[str]]:
        return [[token.lemma_ for token in document] for document in self._pipeline.pipe(texts)]

    def annotate(self, sentences: Sequence[list[str]]) -> Iterator[Analysis]:
        from spacy.tokens import Doc

        documents = (Doc(self._pipeline.vocab, words=forms) for forms in sentences)
        for document in self._pipeline.pipe(documents):
            for token in document:
                # Its Polish lemma of `chciałbym` is `chcieć by być`.
                lemma = token.lemma_ if " " in token.text else token.lemma_.partition(" ")[0]
                yield Analysis(lemma, token.pos_, str(token.morph))


def _speed(lemmatiser: Lemmatiser, gold: Sequence[TreebankSentence]) -> float:
    """Tokens of raw text in a processor second."""
    texts = [sentence.text for sentence in gold]
    gc.freeze()  # Or the collector might walk through the treebank in the timed part.
    start = time.process_time()
    lemmatiser.lemmatise(texts)
    return sum(len(sentence.tokens) for sentence in gold) / (time.process_time() - start)


def _whole_tokens(lemmatiser: Lemmatiser, gold: Sequence[TreebankSentence]) -> list[Analysis]:
    return list(lemmatiser.annotate([[t.form for t in sentence.tokens] for sentence in gold]))


def _first_words(lemmatiser: Lemmatiser, gold: Sequence[TreebankSentence]) -> list[Analysis]:
    """Gives it `do` and `n't` for `don't`, and takes the first answer."""
    answers = list(lemmatiser.annotate([[w.form for w in sentence.words] for sentence in gold]))
    sizes = [len(token.words) for sentence in gold for token in sentence.tokens]
    return [answers[first] for first in accumulate(sizes[:-1], initial=0)]


def _scores(answers: Sequence[Analysis], gold: Sequence[TreebankSentence]) -> dict[str, float]:
    """As `flekta language score` counts."""

    def lemma(analysis: Analysis, form: str) -> str:
        return without_compound_marks(analysis.lemma, form).lower()

    def case(analysis: Analysis) -> list[str]:
        return [pair for pair in analysis.feats.split("|") if pair.startswith("Case=")]

    tokens = (token for sentence in gold for token in sentence.tokens)
    rows = [
        (token.form, token.analysis, given)
        for token, given in zip(tokens, answers, strict=True)
        if any(map(str.isalpha, token.form))
    ]
    outcomes = {
        "lemma": [lemma(a, form) == lemma(b, form) for form, a, b in rows if a.lemma],
        "upos": [a.upos == b.upos for _, a, b in rows],
        "case": [case(a) == case(b) for _, a, b in rows if case(a)],
    }
    return {name: 100 * fmean(column) for name, column in outcomes.items()}


def main(system: str, code: str, model: str, treebank: str) -> None:
    # So far the process has imported flekta, which a peer would not need.
    start = 0.0 if system == "flekta" else time.process_time()
    kinds = {"flekta": Flekta, "simplemma": Simplemma, "spacy": Spacy}
    lemmatiser: Lemmatiser = kinds[system](code, model)
    with compiling_at_once():
        lemmatiser.lemmatise([_WARM_UP] * 2)
    loading = time.process_time() - start
    gold = read_treebank(treebank)
    speed = _speed(lemmatiser, gold)
    scores = _scores(_whole_tokens(lemmatiser, gold), gold)
    # A peer may expect either cut, and gets the better figure of the two.
    if system != "flekta" and any(len(s.words) > len(s.tokens) for s in gold):
        others = _scores(_first_words(lemmatiser, gold), gold)
        scores = {name: max(scores[name], others[name]) for name in scores}
    print(json.dumps(scores | {"speed": speed, "loading": loading}))


if __name__ == "__main__":
    main(*sys.argv[1:])
