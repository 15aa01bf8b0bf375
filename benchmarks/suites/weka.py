"""Weka's learners beside ours, on the same matrix of one two-class task."""

import gzip
import json
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Bench
from benchmarks.tables import Table

CORPUS, LABELS = "cs-ctdc", ("pol", "for")
SETUP = ("--lang", "cs", "--features", "chunk+lemma", "--select", "ig:500", "--weights", "metric")
PAIRS = {
    "bayes.NaiveBayes": "bernoulli",
    "functions.SMO": "svm",
    "trees.J48": "tree",
    "lazy.IB1": "1nn",
}


def run(bench: Bench) -> Iterator[Table]:
    train, test = (_two_classes(bench, part) for part in ("train", "test"))
    matrices = train.with_suffix(".arff"), test.with_suffix(".arff")
    bench.flekta(
        "export", train, *SETUP, "-o", matrices[0], "--test", test, "--test-output", matrices[1]
    )
    model, rows = bench.scratch / "model.flekta", []
    for theirs, ours in PAIRS.items():
        bench.flekta("train", train, *SETUP, "--learner", ours, "-o", model)
        accuracy = json.loads(bench.flekta("evaluate", model, test, "--json").output)["accuracy"]
        name = theirs.partition(".")[2]
        rows.append([name, _weka_accuracy(theirs, *matrices), f"`{ours}`", 100 * accuracy])
    yield Table("weka", ["Weka", "Accuracy", "flekta", "Accuracy"], rows)


def _two_classes(bench: Bench, part: str) -> Path:
    lines = gzip.decompress(bench.corpus(CORPUS, part).read_bytes()).splitlines(True)
    path = bench.scratch / f"{part}.jsonl"
    path.write_bytes(b"".join(line for line in lines if json.loads(line)["label"] in LABELS))
    return path


def _weka_accuracy(learner: str, train: Path, test: Path) -> float:
    java = ["java", "-Dfile.encoding=UTF-8", "-cp", "/usr/share/java/weka.jar"]
    command = [*java, f"weka.classifiers.{learner}", "-t", train, "-T", test, "-v", "-o"]
    output = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    return float(re.findall(r"Correctly Classified Instances +\d+ +([\d.]+)", output)[-1])
