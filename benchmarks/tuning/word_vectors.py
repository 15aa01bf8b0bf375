"""Compare ways to make word vectors, on a training file of SIB-200.

python -m benchmarks.tuning.word_vectors DATA LANG

Each way makes vectors for that file's lemmas alone, so the larger teacher takes minutes.
"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import f1_score
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.preprocessing import normalize

import flekta
from benchmarks.peers.recipes import read
from flekta.arrays.ragged import Array
from flekta.categorisation.views.teacher import Teacher
from flekta.scaffolding.vectors.build import MOST_LEMMAS, read_lexemes
from flekta.scaffolding.vectors.frequencies import gather
from flekta.scaffolding.vectors.geometry import principal_axes, word_vectors
from flekta.scaffolding.vectors.lexemes import Lexeme, lexemes_of
from flekta.text.conventions import Orthography

LARGER_TEACHER = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
EXAMPLES, DRAWS = 4, 60


def ways(
    listed: list[Lexeme], unlisted: list[Lexeme], orthography: Orthography
) -> Iterator[tuple[str, list[Lexeme], Array]]:
    """Each way's name, lexemes and readings."""
    teacher = Teacher()
    readings = read_lexemes(teacher, listed, orthography)
    yield "as shipped", listed, readings

    rarer = [Lexeme(one.lemma, one.forms[2:] or one.forms, one.share) for one in listed]
    yield "more forms a lemma", listed, (readings + read_lexemes(teacher, rarer, orthography)) / 2

    of_unlisted = read_lexemes(teacher, unlisted, orthography)
    yield "unknown words too", listed + unlisted, np.concatenate([readings, of_unlisted])

    yield "larger teacher", listed, read_lexemes(Teacher(LARGER_TEACHER), listed, orthography)


def document_vectors(documents: list[list[str]], lexemes: list[Lexeme], readings: Array) -> Array:
    vectors = word_vectors(readings, principal_axes(readings), lexemes)
    rows = {lexeme.lemma: row for row, lexeme in enumerate(lexemes)}
    sums = [vectors[[rows[w] for w in words if w in rows]].sum(axis=0) for words in documents]
    units = normalize(sums)
    return units - units.mean(axis=0)


def with_all_labels(vectors: Array, labels: Sequence[str]) -> float:
    learner = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.7)
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=3, random_state=0)
    return 100 * cross_val_score(learner, vectors, labels, cv=folds, scoring="f1_macro").mean()


def with_few_labels(vectors: Array, labels: Sequence[str]) -> float:
    """Each document goes to the nearest mean of a few examples."""
    names, numbers = np.unique(labels, return_inverse=True)
    generator = np.random.default_rng(0)
    scores = []
    for _ in range(DRAWS):
        members = (vectors[numbers == number] for number in range(len(names)))
        means = [generator.choice(own, EXAMPLES, replace=False).mean(axis=0) for own in members]
        nearest = (vectors @ normalize(means).T).argmax(axis=1)
        scores.append(f1_score(numbers, nearest, average="macro"))
    return 100 * float(np.mean(scores))


def compare(data: Path, lang: str) -> None:
    texts, labels = read(str(data / "corpora" / f"{lang}-sib200.train.jsonl.gz"))
    analyser = flekta.load(lang)
    orthography = analyser.language.orthography
    documents = [list(map(orthography.fold, lemmas)) for lemmas in analyser.lemmatise(texts)]
    used = {lemma for lemmas in documents for lemma in lemmas if lemma.isalpha()}
    common = lexemes_of(analyser, gather(analyser, ()).shares)[:MOST_LEMMAS]
    listed = [lexeme for lexeme in common if lexeme.lemma in used]
    others = sorted(used - {lexeme.lemma for lexeme in listed})
    unlisted = [Lexeme(lemma, [lemma], 0.0) for lemma in others]

    print(f"{'Macro-F1':20} all labels  {EXAMPLES} a label")
    for name, lexemes, readings in ways(listed, unlisted, orthography):
        vectors = document_vectors(documents, lexemes, readings)
        scores = with_all_labels(vectors, labels), with_few_labels(vectors, labels)
        print(f"{name:20} {scores[0]:10.1f} {scores[1]:10.1f}", flush=True)


if __name__ == "__main__":
    compare(Path(sys.argv[1]), sys.argv[2])
