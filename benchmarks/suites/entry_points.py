"""Every command and Python function, on one sentence, a thousand documents and a large corpus."""

import json
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Bench
from benchmarks.tables import Table

LARGE = "cs-eltec"  # Novels, on which no speed has been tuned.
_SIZES = ["One sentence", "1,000 messages", "2,500 passages"]
_NEEDS_A_CORPUS = "n/a"


def run(bench: Bench) -> Iterator[Table]:
    thousand = bench.sample("cs-facebook", 1000)
    inputs = [bench.sentence("cs"), thousand, bench.corpus(LARGE, "train")]
    yield Table("commands", ["Command, s", *_SIZES], list(_commands(bench, inputs)))
    by_input = [
        json.loads(bench.python("-m", "benchmarks.functions", path, bench.scratch).output)
        for path in inputs
    ]
    rows = [
        [f"`{name}`", *(f"{own[name]:.4f}" if name in own else _NEEDS_A_CORPUS for own in by_input)]
        for name in by_input[-1]
    ]
    yield Table("functions", ["Function, s", *_SIZES], rows)


def _commands(bench: Bench, inputs: list[Path]) -> Iterator[list[object]]:
    def seconds(*arguments: object) -> str:
        return f"{bench.flekta(*arguments).seconds:.2f}"

    for form in ("lemmas", "table", "conllu", "jsonl", "parquet", "vertical", "csv"):
        times = [seconds("analyze", path, "--lang", "cs", "--to", form) for path in inputs]
        yield [f"`analyze --to {form}`", *times]
    times = [seconds("analyze", path, "--lang", "cs", "--to", "xlsx") for path in inputs[:-1]]
    yield ["`analyze --to xlsx`", *times, "too many rows"]
    corpora = inputs[1:]
    models = [bench.scratch / f"{number}.flekta" for number in range(len(corpora))]
    trained = list(zip(models, corpora, strict=True))
    times = [seconds("train", path, "--lang", "cs", "-o", model) for model, path in trained]
    yield ["`train`", _NEEDS_A_CORPUS, *times]
    for options in ("--to jsonl", "--to xlsx", "--explain"):
        pairs = [(models[0], inputs[0]), *trained]
        times = [seconds("classify", model, path, *options.split()) for model, path in pairs]
        yield [f"`classify {options}`", *times]
    yield ["`evaluate`", _NEEDS_A_CORPUS, *(seconds("evaluate", *pair) for pair in trained)]
    yield ["`inspect`", _NEEDS_A_CORPUS, *(seconds("inspect", model) for model in models)]
    yield [
        "`export`",
        _NEEDS_A_CORPUS,
        *(seconds("export", path, "--lang", "cs") for path in corpora),
    ]
    yield [
        "`audit`",
        _NEEDS_A_CORPUS,
        *(seconds("audit", path, "--lang", "cs") for path in corpora),
    ]
    study = bench.scratch / "study.toml"
    study.write_text('protocol = { folds = 3 }\n[[grid]]\nfeatures = ["word", "lemma"]\n')
    times = [seconds("compare", path, "--lang", "cs", "--study", study) for path in corpora]
    yield ["`compare`, two set-ups and three folds", _NEEDS_A_CORPUS, *times]
    times = [seconds("terms", path, "--lang", "cs", "--by", "label") for path in corpora]
    yield ["`terms --by label`", _NEEDS_A_CORPUS, *times]
    for command in (
        "terms",
        "terms --kind phrase",
        "terms --kind phrase --per-document",
        "find vláda",
        "find NOUN",
    ):
        yield [
            f"`{command}`",
            *(seconds(*command.split(), path, "--lang", "cs") for path in inputs),
        ]
