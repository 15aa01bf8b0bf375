"""The built-in Turkish analyser on TrMor, on BOUN beside simplemma, and on real text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import astuple
from itertools import compress
from pathlib import Path
from statistics import fmean

import flekta
from benchmarks.harness import Bench
from benchmarks.tables import Table
from flekta.analysis.scoring import score_chunks, score_splits, score_tags
from flekta.plugin import Documents, read_treebank
from flekta_turkish.building.corpora import Sentence, read_trmor, split_analysis
from flekta_turkish.building.given import given_examples
from flekta_turkish.morphology.alphabet import plain
from flekta_turkish.morphology.backend import shipped_model

_SOURCES = ("lexicon", "guesser", "fallback")


def run(bench: Bench) -> Iterator[Table]:
    files = [bench.data / "disambiguation" / f"trmor2006-{n}.txt" for n in ("test", "test-manual")]
    header = ["TrMor2006", "Words", "Candidates a word", "Right among them", "Stem", "Analysis"]
    yield Table("trmor", [*header, "Sak's task"], list(map(_trmor, files)))

    gold = read_treebank(bench.data / "treebanks" / "tr" / "test" / "tr_boun-ud-test.conllu")
    ours, simplemma = flekta.load("tr"), flekta.load("tr", "simplemma")
    tags, splits = score_tags(ours, gold, _same_lemma), score_splits(ours, gold)
    scores = *astuple(tags)[1:], *astuple(splits), *astuple(score_chunks(ours, gold))
    header = ["BOUN test", "Lemma", "UPOS", "Case", "Token F1", "Sentence F1"]
    rows = [
        ["flekta", *scores],
        ["simplemma", score_tags(simplemma, gold, _same_lemma).lemma, *[None] * 6],
    ]
    yield Table("boun", [*header, "Chunk recall", "Chunk precision"], rows)

    rows = [_sources(bench, corpus) for corpus in ("tr-ttc3600", "tr-offenseval")]
    yield Table("turkish-sources", ["Corpus", "Words", *(f"`{name}`" for name in _SOURCES)], rows)


def _same_lemma(wanted: str, given: str) -> bool:
    return plain(given) in (plain(wanted) + infinitive for infinitive in ("", "mak", "mek"))


def _trmor(path: Path) -> list[object]:
    sentences = read_trmor(path)
    documents = flekta.load("tr").annotate(_bare_words(sentences), candidates=True)
    gold = [token for sentence in sentences for token in sentence.tokens]
    outcomes = []
    for wanted, token in zip(gold, (t for document in documents for t in document), strict=True):
        if _is_word(wanted.form) and "UNKNOWN" not in wanted.analyses[0]:
            right, chosen = _parts(wanted.analyses[0]), _parts(token.extras.get("Analysis", ""))
            candidates = [_parts(dict(found.extras)["Analysis"]) for found in token.candidates]
            outcomes.append(
                (len(candidates), right in candidates, chosen[0] == right[0], chosen == right)
            )
    count, *shares = map(fmean, zip(*outcomes, strict=True))
    percentages = (f"{100 * share:.2f}" for share in (*shares, _saks_task(sentences)))
    return [f"`{path.name}`", f"{len(outcomes):,}", f"{count:.2f}", *percentages]


def _saks_task(sentences: Sequence[Sentence]) -> float:
    model = shipped_model()
    examples = given_examples(model.lexicon, sentences)
    chosen = model.choose(examples.lattice).tolist()
    return fmean(row in right for row, right in zip(chosen, examples.right, strict=True))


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
