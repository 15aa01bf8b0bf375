"""The built-in Czech analyser on the test treebanks, beside simplemma."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple, replace
from itertools import chain
from statistics import fmean

import simplemma

import flekta
from benchmarks.harness import Bench
from benchmarks.tables import Table
from flekta.analysis.scoring import score_chunks, score_splits, score_tags
from flekta.plugin import TreebankSentence, read_treebank, strip_diacritics
from flekta.text.spelling import lower

_TYPINGS: dict[str, Callable[[str], str]] = {
    "In capitals": str.upper,
    "In lower case": str.lower,
    "Without diacritics": strip_diacritics,
}


def run(bench: Bench) -> Iterator[Table]:
    folder = bench.data / "treebanks" / "cs" / "test"
    golds = {n: read_treebank(folder / f"cs_{n.lower()}-ud-test.conllu") for n in ("CAC", "CLTT")}
    ours = flekta.load("cs")
    rows = []
    for name, gold in golds.items():
        parts = score_tags(ours, gold), score_splits(ours, gold), score_chunks(ours, gold)
        _, *scores = chain.from_iterable(map(astuple, parts))
        rows.append([name, *(f"{s:.2f}" for s in (simplemma_score(gold, "cs"), *scores))])
    header = ["Test file", "simplemma's lemma", "Lemma", "UPOS", "Case", "Token F1", "Sentence F1"]
    yield Table("czech", [*header, "Chunk recall", "Chunk precision"], rows)

    retyped = {name: _retyped(golds["CAC"], typing) for name, typing in _TYPINGS.items()}
    yield Table(
        "czech-retyped",
        ["CAC test", "Lemma", "simplemma's lemma"],
        [
            [name, score_tags(ours, gold).lemma, simplemma_score(gold, "cs")]
            for name, gold in retyped.items()
        ],
    )


def simplemma_score(gold: Sequence[TreebankSentence], code: str) -> float:
    """simplemma by itself: our adapter would cut the words that it lacks to five letters."""
    words = (t for sentence in gold for t in sentence.tokens if any(map(str.isalpha, t.form)))
    pairs = ((word.analysis.lemma, simplemma.lemmatize(word.form, code)) for word in words)
    return 100 * fmean(lower(wanted) == lower(given) for wanted, given in pairs if wanted)


def _retyped(
    gold: Sequence[TreebankSentence], typing: Callable[[str], str]
) -> list[TreebankSentence]:
    return [
        replace(sentence, tokens=tuple(replace(t, form=typing(t.form)) for t in sentence.tokens))
        for sentence in gold
    ]
