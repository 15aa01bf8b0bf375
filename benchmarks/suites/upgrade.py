"""How much the models that release 0.1.0 trained lose to today's analysers and word vectors."""

import json
from collections.abc import Iterator

from benchmarks.harness import Bench
from benchmarks.tables import Table

FEATURES = ("auto", "lemma")


def run(bench: Bench) -> Iterator[Table]:
    folder = bench.kept / "0.1.0"
    corpora = sorted({path.name.partition(".")[0] for path in folder.glob("*.flekta")})
    if not corpora:
        print(f"No stored models in {folder}; see docs/results/upgrade.md.")
        return
    header = ["Corpus", "Features", "With 0.1.0", "With this release", "Change"]
    rows: list[list[object]] = []
    for corpus in corpora:
        for features in FEATURES:
            model = folder / f"{corpus}.{features}.flekta"
            before = _macro_f1(model.with_suffix(".json").read_text())
            evaluated = bench.flekta("evaluate", model, bench.corpus(corpus, "test"), "--json")
            after = _macro_f1(evaluated.output)
            rows.append([corpus, f"`{features}`", before, after, f"{after - before:+z.2f}"])
    yield Table("upgrade", header, rows)


def _macro_f1(evaluation: str) -> float:
    return 100 * float(json.loads(evaluation)["macro_f1"])
