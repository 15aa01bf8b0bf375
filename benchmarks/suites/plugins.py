"""English, German, Polish and Hungarian beside simplemma and spaCy."""

import json
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from importlib.util import find_spec
from pathlib import Path

from benchmarks.harness import ROOT, Bench
from benchmarks.suites.languages import categories_row, installed
from benchmarks.tables import Table, ratio
from flekta.plugin import checksum_of
from flekta.text.decoding import read_text

LANGUAGES = {"en": "English", "de": "German", "pl": "Polish", "hu": "Hungarian"}
_SPACY_MODELS = {"en": "en_core_web_sm", "de": "de_core_news_sm", "pl": "pl_core_news_md"}
_WITH_CORPUS = ("en", "de")
# Of Polish's only treebank, one in so many runs of so many sentences is held out.
_PARTS, _RUN = 3, 25


def run(bench: Bench) -> Iterator[Table]:
    if missing := [model for model in _SPACY_MODELS.values() if find_spec(model) is None]:
        raise SystemExit(f"Install spaCy's {', '.join(missing)}; see docs/results/languages.md.")
    accuracy, speed, loading, categories = [], [], [], []
    for code, name in LANGUAGES.items():
        with _plugin(bench, code):
            backend, test = _held_out_polish(bench) if code == "pl" else _shipped(bench, code)
            ours = _measure(bench, "flekta", code, backend, test)
            simplemma = _measure(bench, "simplemma", code, "", test)
            model = _SPACY_MODELS.get(code)
            spacy = _measure(bench, "spacy", code, model, test) if model else {}
            if code in _WITH_CORPUS:
                categories.append([name, *categories_row(bench, code)])
        lemmas = [
            f"{scores['lemma']:.2f}" if scores else None for scores in (ours, simplemma, spacy)
        ]
        tags = [scores.get(measure) for measure in ("upos", "case") for scores in (ours, spacy)]
        accuracy.append([name, *lemmas, *tags])
        rates = round(ours["speed"] / 1000), *_beside(ours, simplemma), *_beside(ours, spacy)
        speed.append([name, *rates])
        loading.append([name, *(scores.get("loading") for scores in (ours, simplemma, spacy))])

    header = ["Language", "Lemma: flekta", "simplemma", "spaCy"]
    header += ["UPOS: flekta", "spaCy", "Case: flekta", "spaCy"]
    yield Table("plugins", header, accuracy)
    header = ["Thousand tokens a second", "flekta", "simplemma", "Faster by", "spaCy", "Faster by"]
    yield Table("plugins-speed", header, speed)
    yield Table("plugins-loading", ["Seconds to load", "flekta", "simplemma", "spaCy"], loading)
    header = ["Language", "Corpus", "flekta", "Best peer", "Its recipe"]
    yield Table("plugins-categories", header, categories)


def _plugin(bench: Bench, code: str) -> AbstractContextManager[None]:
    if code == "en":  # It comes with flekta.
        return nullcontext()
    return installed(bench, ROOT / "plugins" / LANGUAGES[code].lower())


def _shipped(bench: Bench, code: str) -> tuple[str, Path]:
    (test,) = (bench.data / "treebanks" / code / "test").iterdir()
    return "builtin", test


def _held_out_polish(bench: Bench) -> tuple[str, Path]:
    """The plugin's pack has learnt from the whole treebank, so another learns from a part."""
    (treebank,) = (bench.data / "treebanks" / "pl" / "train").iterdir()
    train, test = bench.scratch / "pl-train.conllu", bench.scratch / "pl-test.conllu"
    parts: dict[Path, list[str]] = {train: [], test: []}
    for number, sentence in enumerate(read_text(treebank).strip().split("\n\n")):
        parts[test if number // _RUN % _PARTS == 1 else train].append(f"{sentence}\n\n")
    for path, sentences in parts.items():
        path.write_text("".join(sentences), encoding="utf-8")
    shipped = ROOT / "plugins" / "polish" / "flekta_polish" / "data" / "polish.pack"
    pack = bench.kept / f"pl-{checksum_of(shipped)[:8]}.pack"
    if not pack.exists():
        bench.python("-m", "flekta_polish.training", train, "-o", pack)
    return f"trained:{pack}", test


def _measure(bench: Bench, system: str, code: str, model: str, test: Path) -> dict[str, float]:
    run = bench.python("-m", "benchmarks.peers.lemmatisers", system, code, model, test)
    scores: dict[str, float] = json.loads(run.output)
    return scores


def _beside(ours: dict[str, float], peer: dict[str, float]) -> list[object]:
    if not peer:
        return [None, None]
    return [round(peer["speed"] / 1000), ratio(ours["speed"], peer["speed"])]
