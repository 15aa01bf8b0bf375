"""Plugins straight from `flekta language new`, beside simplemma, UDPipe and the peer recipes."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from benchmarks.harness import ROOT, Bench
from benchmarks.peers.recipes import RECIPES
from benchmarks.suites.czech import simplemma_score
from benchmarks.tables import Table, ratio
from flekta.plugin import read_treebank

LANGUAGES = {"sk": "Slovak", "lt": "Lithuanian"}
_EPOCHS, _TIMED_EPOCHS = 100, 2  # Of UDPipe's tokeniser. Each takes as long as the last.


def run(bench: Bench) -> Iterator[Table]:
    lemmas, times, categories = [], [], []
    for code, name in LANGUAGES.items():
        train, test = _treebank(bench, code, "train"), _treebank(bench, code, "test")
        folder, udpipe = bench.scratch / code, bench.kept / f"{code}.udpipe"
        arguments = "--treebank", train, "--test", test, "-o", folder
        ours = bench.flekta("language", "new", code, *arguments).cpu_seconds
        tagger, both = _udpipe_seconds(bench, train, udpipe)
        times.append([name, ours, tagger, ratio(tagger, ours), both, ratio(both, ours)])
        pack = bench.scratch / f"{code}.pack"
        bench.flekta("language", "train", train, "--lang", code, "--simplemma", "-o", pack)
        with installed(bench, folder):
            backends = "builtin", f"trained:{pack}", f"udpipe:{udpipe}"
            scores = [_lemmas(bench, code, backend, test) for backend in backends]
            lemmas.append([name, *scores, simplemma_score(read_treebank(test), code)])
            categories.append([f"{name}, as written", *categories_row(bench, code)])
    with installed(bench, ROOT / "plugins" / "slovak"):
        categories.append(["`plugins/slovak`, with word vectors", *categories_row(bench, "sk")])

    header = ["Lemmas", "flekta", "flekta with `--simplemma`", "UDPipe", "simplemma"]
    yield Table("new-languages", header, lemmas)
    header = ["Seconds", "flekta", "UDPipe's tagger", "Ratio", "With its tokeniser", "Ratio"]
    yield Table("new-languages-training", header, times)
    header = ["Plugin", "Corpus", "flekta", "Best peer", "Its recipe"]
    yield Table("new-languages-categories", header, categories)


def _treebank(bench: Bench, code: str, part: str) -> Path:
    (path,) = (bench.data / "treebanks" / code / part).glob("*.conllu")
    return path


@contextmanager
def installed(bench: Bench, plugin: Path) -> Iterator[None]:
    """Processes started within it find the plugin."""
    site = bench.scratch / f"site-{plugin.name}"
    bench.python("-m", "pip", "install", "--no-build-isolation", "--target", site, plugin)
    paths = filter(None, (str(site), os.environ.get("PYTHONPATH")))
    with patch.dict(os.environ, PYTHONPATH=os.pathsep.join(paths)):
        yield


def _udpipe_seconds(bench: Bench, treebank: Path, model: Path) -> list[float]:
    """Trains the tagger. Its processor time is kept with it, alone and with the tokeniser's."""

    def train() -> list[float]:
        tagger, tokeniser = (
            bench.python("-m", "benchmarks.peers.udpipe", *arguments, treebank).cpu_seconds
            for arguments in (("train", model), ("train-tokeniser", _TIMED_EPOCHS))
        )
        return [tagger, tagger + tokeniser * _EPOCHS / _TIMED_EPOCHS]

    return bench.remembered(model.name, train)


def _lemmas(bench: Bench, code: str, backend: str, test: Path) -> float:
    # Not `language score`, which would also ask UDPipe for the tokeniser that it lacks.
    script = (
        "import sys, flekta, flekta.plugin, flekta.analysis.scoring as scoring\n"
        "gold = flekta.plugin.read_treebank(sys.argv[3])\n"
        "print(scoring.score_tags(flekta.load(*sys.argv[1:3]), gold).lemma)"
    )
    return float(bench.python("-c", script, code, backend, test).output)


def categories_row(bench: Bench, code: str) -> list[object]:
    corpus, model = f"{code}-sib200", bench.scratch / "model.flekta"
    bench.flekta("train", bench.corpus(corpus, "train"), "--lang", code, "-o", model)
    scores = json.loads(
        bench.flekta("evaluate", model, bench.corpus(corpus, "test"), "--json").output
    )
    best, recipe = max((bench.peer_score(recipe, corpus), recipe) for recipe in RECIPES)
    return [corpus, 100 * scores["macro_f1"], best, f"`{recipe}`"]
