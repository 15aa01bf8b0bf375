"""The built-in Turkish analyser on TrMor, on BOUN beside simplemma, and on real text."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple, replace
from itertools import compress
from pathlib import Path
from statistics import fmean

import numpy as np
import simplemma

import flekta
from benchmarks.harness import Bench
from benchmarks.tables import Table
from flekta.analysis.scoring import score_chunks, score_splits, score_tags
from flekta.plugin import Documents, Perceptron, TreebankSentence, read_treebank, strip_diacritics
from flekta_turkish.building.given import given_examples
from flekta_turkish.building.sources.corpora import GoldSentence, read_trmor, split_analysis
from flekta_turkish.building.training import MARGINS
from flekta_turkish.morphology.alphabet import plain
from flekta_turkish.morphology.backend import shipped_model
from flekta_turkish.morphology.context import FEATURES

SEARCH_WIDTH = 200
_SOURCES = ("lexicon", "guesser", "fallback")
# The shipped lexicon has counted TrMor's training file, so these would give its answers away.
_SEEN_IN_TRAINING = ("count", "sources", "length", "rest", "coda", "rhyme")
_MORE_CONTEXT = (
    *("case root[-1]", "last last[-1] class[1]", "root root[-1]", "last kind[-1] kind[-2]"),
    *("possessor case[-1] case[-2]", "last ending[1]"),
)


def run(bench: Bench) -> Iterator[Table]:
    folder = bench.data / "disambiguation"
    files = [folder / f"trmor2006-{name}.txt" for name in ("test", "test-manual")]
    header = ["TrMor2006", "Words", "Candidates a word", "Right among them", "Stem", "Analysis"]
    yield Table("trmor", header, list(map(_trmor, files)))
    header = ["Sak's task", "Tokens", "Trained for it", "The shipped model"]
    yield Table("trmor-given", header, list(_saks_task(folder / "trmor2006-train.txt", files)))

    gold = read_treebank(bench.data / "treebanks" / "tr" / "test" / "tr_boun-ud-test.conllu")
    ours = flekta.load("tr")
    tags, splits = score_tags(ours, gold, same_lemma), score_splits(ours, gold)
    scores = *astuple(tags)[1:], *astuple(splits), *astuple(score_chunks(ours, gold))
    header = ["BOUN test", "Lemma", "UPOS", "Case", "Token F1", "Sentence F1"]
    yield Table("boun", [*header, "Chunk recall", "Chunk precision"], [["flekta", *scores]])
    header = ["BOUN test", "Right lemma", "Right without diacritics", "Same without diacritics"]
    lemmatisers = {"flekta": _our_lemmas, "simplemma": _simplemmas_lemmas}
    rows = [[name, *_lemma_scores(lemmatise, gold)] for name, lemmatise in lemmatisers.items()]
    yield Table("boun-lemmas", header, rows)

    rows = [_sources(bench, corpus) for corpus in ("tr-ttc3600", "tr-offenseval")]
    yield Table("turkish-sources", ["Corpus", "Words", *(f"`{name}`" for name in _SOURCES)], rows)


def same_lemma(wanted: str, given: str) -> bool:
    return plain(given) in (plain(wanted) + infinitive for infinitive in ("", "mak", "mek"))


def _our_lemmas(sentences: list[list[str]]) -> list[str]:
    documents = flekta.load("tr").annotate(_bare_words(sentences))
    return [token.lemma for document in documents for token in document]


def _simplemmas_lemmas(sentences: list[list[str]]) -> list[str]:
    return [simplemma.lemmatize(form, "tr") for forms in sentences for form in forms]


def _lemma_scores(
    lemmatise: Callable[[list[list[str]]], list[str]], gold: Sequence[TreebankSentence]
) -> list[float]:
    sentences = [[token.form for token in sentence.tokens] for sentence in gold]
    stripped = [[strip_diacritics(form) for form in forms] for forms in sentences]
    tokens = [token for sentence in gold for token in sentence.tokens]
    outcomes = [
        (
            same_lemma(token.analysis.lemma, lemma),
            same_lemma(token.analysis.lemma, without),
            plain(lemma) == plain(without),
        )
        for token, lemma, without in zip(
            tokens, lemmatise(sentences), lemmatise(stripped), strict=True
        )
        if _is_word(token.form)
    ]
    return [100 * fmean(column) for column in zip(*outcomes, strict=True)]


def _trmor(path: Path) -> list[object]:
    sentences = read_trmor(path)
    documents = flekta.load("tr").annotate(
        _bare_words([[t.form for t in s.tokens] for s in sentences]), candidates=True
    )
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


def trained_for_saks_task(sentences: Sequence[GoldSentence]) -> Perceptron:
    """A perceptron that has learnt from these sentences' own candidates, and nothing else."""
    kept = [t for t in FEATURES.templates if t.split()[0] not in _SEEN_IN_TRAINING]
    templates = (*(t for t in kept if "corpus[0]" not in t), *_MORE_CONTEXT)
    taught = given_examples(shipped_model().lexicon, sentences)
    features = replace(FEATURES, templates=templates)
    gold = np.array(taught.right, np.int32).ravel()
    return Perceptron.train(features, taught.lattice, gold, MARGINS, runs=4, width=SEARCH_WIDTH)


def _saks_task(train: Path, tests: Sequence[Path]) -> Iterator[list[object]]:
    shipped, trained = shipped_model(), trained_for_saks_task(read_trmor(train))
    for path in tests:
        asked = given_examples(shipped.lexicon, read_trmor(path))
        answers = trained.decode(asked.lattice, width=SEARCH_WIDTH), shipped.choose(asked.lattice)
        shares = (np.mean(rows == np.ravel(asked.right)) for rows in answers)
        yield [f"`{path.name}`", f"{len(asked.right):,}", *(f"{100 * s:.2f}" for s in shares)]


def _bare_words(sentences: Sequence[Sequence[str]]) -> Documents:
    texts = [" ".join(form.replace(" ", "_") for form in forms) for forms in sentences]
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
