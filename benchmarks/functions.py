"""Times each public function on a Czech corpus, and prints seconds as JSON.

python -m benchmarks.functions CORPUS SCRATCH

Imports and compiled loops are loaded first, on the sample corpus.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import flekta
from benchmarks.harness import ROOT


def timings(corpus: Path, scratch: Path) -> dict[str, float]:
    seconds = {}

    def timed(name: str, function: Callable[..., Any], *arguments: object) -> Any:
        start = time.perf_counter()
        result = function(*arguments)
        seconds[name] = time.perf_counter() - start
        return result

    batches = timed("read", lambda: list(flekta.read(corpus, "cs", labelled=True)))
    texts = [text for batch in batches for text in batch.texts]
    labels = [own[0] for batch in batches for own in batch.metadata.labels]
    # Each job has an analyser of its own, which has not met the texts.
    timed("lemmatise", _analyser().lemmatise, texts)
    timed("stream", list, _analyser().stream(batches))
    documents = timed("analyze", _analyser().analyze, texts)
    timed("each token's lemma", lambda: [token.lemma for own in documents for token in own])
    timed("each token's analysis", lambda: [token.analysis for own in documents for token in own])
    timed("each chunk's text", _chunk_texts, documents)
    for convert in (flekta.to_nltk_tagged, flekta.to_nltk_trees):
        timed(convert.__name__, list, map(convert, documents))
    timed("to_spacy", flekta.to_spacy, documents)
    timed("list_chunks", flekta.list_chunks, texts, "cs")
    timed("terms", flekta.terms, texts, "cs")
    timed("find", flekta.find, "vláda", texts, "cs")
    matrix = timed("Vectoriser.fit_transform", flekta.Vectoriser("cs").fit_transform, texts)
    timed("write_matrix", flekta.write_matrix, scratch / "matrix.svmlight", matrix, labels)
    path = scratch / "functions.flekta"
    if len(set(labels)) > 1:
        timed("Categoriser.fit", flekta.Categoriser("cs").fit, texts, labels).save(path)
    model = flekta.Categoriser.load(path)
    model.predict(["Ahoj."])
    timed("Categoriser.predict", model.predict, texts)
    return seconds


def _chunk_texts(documents: flekta.Documents) -> list[str]:
    sentences = (sentence for document in documents for sentence in document.sentences)
    return [chunk.text for sentence in sentences for chunk in sentence.chunks]


def _analyser() -> flekta.Analyser:
    analyser = flekta.load("cs")
    analyser.analyze(["Ahoj."])  # Opens its pack.
    return analyser


if __name__ == "__main__":
    corpus, scratch = map(Path, sys.argv[1:])
    timings(ROOT / "corpora" / "cs-sample.train.csv", scratch)
    print(json.dumps(timings(corpus, scratch)))
