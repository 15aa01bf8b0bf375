"""The trainable analyser on small treebanks, with each source of words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import flekta
from benchmarks.harness import Bench
from benchmarks.suites.czech import simplemma_score
from benchmarks.tables import Table
from flekta.analysis.scoring import score_tags
from flekta.plugin import TreebankSentence, read_treebank, strip_diacritics

_TREEBANKS = {"Turkish": ("tr", "boun"), "Slovak": ("sk", "snk")}
_SOURCES = {
    "flekta, treebank alone": ["--no-wordfreq"],
    "flekta, with wordfreq": [],
    "flekta, with wordfreq and simplemma": ["--simplemma"],
}


def run(bench: Bench) -> Iterator[Table]:
    rows: list[list[object]] = []
    for language, (code, treebank) in _TREEBANKS.items():
        folder = bench.data / "treebanks" / code
        train = folder / "train" / f"{code}_{treebank}-ud-dev.conllu"
        gold = read_treebank(folder / "test" / f"{code}_{treebank}-ud-test.conllu")
        bare = _without_diacritics(gold)
        for number, (name, options) in enumerate(_SOURCES.items()):
            pack = bench.scratch / f"{code}-{number}.pack"
            bench.flekta("language", "train", train, "--lang", code, *options, "-o", pack)
            analyser = flekta.load(code, f"trained:{pack}")
            scores, bare_lemma = score_tags(analyser, gold), score_tags(analyser, bare).lemma
            size = pack.stat().st_size / 1e6
            rows.append([language, name, scores.lemma, bare_lemma, scores.upos, scores.case, size])
        peer = simplemma_score(gold, code), simplemma_score(bare, code)
        rows.append([language, "simplemma alone", *peer, None, None, None])
    yield Table("trainable", ["Language", "Analyser", "Lemma", "Bare", "UPOS", "Case", "MB"], rows)


def _without_diacritics(sentences: Sequence[TreebankSentence]) -> list[TreebankSentence]:
    stripped = []
    for sentence in sentences:
        tokens = (replace(token, form=strip_diacritics(token.form)) for token in sentence.tokens)
        stripped.append(replace(sentence, tokens=tuple(tokens)))
    return stripped
