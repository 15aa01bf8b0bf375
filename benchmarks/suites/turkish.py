"""The built-in Turkish analyser on TrMor, on BOUN beside simplemma, and on real text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace
from itertools import compress, starmap
from pathlib import Path
from statistics import fmean

import numpy as np
import simplemma

import flekta
from benchmarks.harness import Bench
from benchmarks.tables import Table
from flekta.analysis.scoring import score_chunks, score_splits, score_tags
from flekta.plugin import Documents, Perceptron, TreebankSentence, read_treebank
from flekta_turkish.building.given import given_examples
from flekta_turkish.building.sources.corpora import Sentence, read_trmor, split_analysis
from flekta_turkish.building.training import MARGINS
from flekta_turkish.morphology.alphabet import plain
from flekta_turkish.morphology.backend import shipped_model
from flekta_turkish.morphology.context import FEATURES

_SOURCES = ("lexicon", "guesser", "fallback")
# The shipped lexicon has counted TrMor's training file, so these would give its answers away.
_SEEN_IN_TRAINING = ("count", "sources", "length", "rest", "coda", "rhyme")
_MORE_CONTEXT = ("case root[-1]", "last last[-1] class[1]")


def run(bench: Bench) -> Iterator[Table]:
    folder = bench.data / "disambiguation"
    files = [folder / f"trmor2006-{name}.txt" for name in ("test", "test-manual")]
    header = ["TrMor2006", "Words", "Candidates a word", "Right among them", "Stem", "Analysis"]
    yield Table("trmor", header, list(map(_trmor, files)))
    header = ["Sak's task", "Tokens", "Trained for it", "The shipped model"]
    yield Table("trmor-given", header, list(_saks_task(folder / "trmor2006-train.txt", files)))

    gold = read_treebank(bench.data / "treebanks" / "tr" / "test" / "tr_boun-ud-test.conllu")
    ours = flekta.load("tr")
    tags, splits = score_tags(ours, gold, _same_lemma), score_splits(ours, gold)
    scores = *astuple(tags)[1:], *astuple(splits), *astuple(score_chunks(ours, gold))
    header = ["BOUN test", "Lemma", "UPOS", "Case", "Token F1", "Sentence F1"]
    rows = [
        ["flekta", *scores],
        ["simplemma", _simplemma(gold), *[None] * 6],
    ]
    yield Table("boun", [*header, "Chunk recall", "Chunk precision"], rows)

    rows = [_sources(bench, corpus) for corpus in ("tr-ttc3600", "tr-offenseval")]
    yield Table("turkish-sources", ["Corpus", "Words", *(f"`{name}`" for name in _SOURCES)], rows)


def _same_lemma(wanted: str, given: str) -> bool:
    return plain(given) in (plain(wanted) + infinitive for infinitive in ("", "mak", "mek"))


def _simplemma(gold: Sequence[TreebankSentence]) -> float:
    words = [token for sentence in gold for token in sentence.tokens if _is_word(token.form)]
    lemmas = ((word.analysis.lemma, simplemma.lemmatize(word.form, "tr")) for word in words)
    return 100 * fmean(starmap(_same_lemma, lemmas))


def _trmor(path: Path) -> list[object]:
    sentences = read_trmor(path)
    documents = flekta.load("tr").annotate(_bare_words(sentences), candidates=True)
    gold = [token for sentence in sentences for token in sentence.tokens]
    outcomes = []
    for wanted, token in zip(gold, (t for document in documents for t in document), strict=True):
        if _is_word(wanted.form):
            right, chosen = _parts(wanted.analyses[0]), _parts(token.extras.get("Analysis", ""))
            candidates = [_parts(dict(found.extras)["Analysis"]) for found in token.candidates]
            outcomes.append(
                (len(candidates), right in candidates, chosen[0] == right[0], chosen == right)
            )
    count, *shares = map(fmean, zip(*outcomes, strict=True))
    percentages = (f"{100 * share:.2f}" for share in shares)
    return [f"`{path.name}`", f"{len(outcomes):,}", f"{count:.2f}", *percentages]


def _saks_task(train: Path, tests: Sequence[Path]) -> Iterator[list[object]]:
    shipped = shipped_model()
    templates = tuple(t for t in FEATURES.templates if t.split()[0] not in _SEEN_IN_TRAINING)
    taught = given_examples(shipped.lexicon, read_trmor(train))
    features, gold = replace(FEATURES, templates=templates + _MORE_CONTEXT), np.ravel(taught.right)
    trained = Perceptron.train(features, taught.lattice, gold, MARGINS, runs=4, width=200)
    for path in tests:
        asked = given_examples(shipped.lexicon, read_trmor(path))
        answers = trained.decode(asked.lattice, width=200), shipped.choose(asked.lattice)
        shares = (np.mean(rows == np.ravel(asked.right)) for rows in answers)
        yield [f"`{path.name}`", f"{len(asked.right):,}", *(f"{100 * s:.2f}" for s in shares)]


def _bare_words(sentences: Sequence[Sentence]) -> Documents:
    texts = [" ".join(token.form for token in sentence.tokens) for sentence in sentences]
    spans = [[[word.span() for word in re.finditer("[^ ]+", text)]] for text in texts]
    return Documents.from_spans(texts, spans)


def _parts(analysis: str) -> tuple[str, str]:
    root, tags = split_analysis(analysis)
    return plain(root), tags


def _is_word(form: str) -> bool:
    return any(map(str.isalpha, form))


def _sources(bench: Bench, corpus: str) -> list[object]:
    counts: Counter[str] = Counter()
    for part in "train", "test":
        batches = flekta.read(bench.corpus(corpus, part), lang="tr")
        for documents in flekta.load("tr").stream(batches, flekta.Depth.ANALYSES):
            counts.update(compress(documents.layer("source"), documents.forms.map(_is_word)))
    shares = (f"{100 * counts[source] / counts.total():.2f}" for source in _SOURCES)
    return [f"`{corpus}`", f"{counts.total():,}", *shares]
