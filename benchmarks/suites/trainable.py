"""The trainable analyser on an agglutinative language, with and without simplemma's dictionary."""

from collections.abc import Iterator
from dataclasses import astuple

import flekta
from benchmarks.harness import Bench
from benchmarks.suites.czech import simplemma_score
from benchmarks.tables import Table
from flekta.analysis.scoring import score_tags
from flekta.plugin import read_treebank

_OPTIONS = {"flekta": "--simplemma", "flekta, `--no-simplemma`": "--no-simplemma"}


def run(bench: Bench) -> Iterator[Table]:
    folder, pack = bench.data / "treebanks" / "tr", bench.scratch / "tr.pack"
    train = folder / "train" / "tr_boun-ud-dev.conllu"
    gold = read_treebank(folder / "test" / "tr_boun-ud-test.conllu")
    rows: list[list[object]] = []
    for name, option in _OPTIONS.items():
        bench.flekta("language", "train", train, "--lang", "tr", option, "-o", pack)
        rows.append([name, *astuple(score_tags(flekta.load("tr", f"trained:{pack}"), gold))[1:]])
    rows.append(["simplemma", simplemma_score(gold, "tr"), None, None])
    yield Table("trainable", ["BOUN test", "Lemma", "UPOS", "Case"], rows)
