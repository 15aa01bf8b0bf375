"""The UDPipe adapter beside UDPipe by itself, with its published Lithuanian model."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Bench
from benchmarks.tables import Table

_COPIES = 15  # UDPipe remembers nothing, so copies cost as much as new text.
_BY_ITSELF = """
import json, sys
from ufal.udpipe import Model, Pipeline
model = Model.load(sys.argv[1])
pipeline = Pipeline(model, "tokenize", Pipeline.DEFAULT, Pipeline.NONE, "conllu")
with open(sys.argv[2], encoding="utf-8") as corpus, open(sys.argv[3], "w", encoding="utf-8") as out:
    for line in corpus:
        out.write(pipeline.process(json.loads(line)["text"]))
"""


def run(bench: Bench) -> Iterator[Table]:
    model = bench.data / "models" / "lithuanian-hse-ud-2.5-191206.udpipe"
    backend = "--lang", "lt", "--backend", f"udpipe:{model}"
    train, test = bench.corpus("lt-sib200", "train"), bench.corpus("lt-sib200", "test")
    texts = [json.loads(line)["text"] for line in gzip.decompress(train.read_bytes()).splitlines()]
    corpus = bench.scratch / "lt.jsonl"
    corpus.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts) * _COPIES)

    theirs, ours = bench.scratch / "udpipe.conllu", bench.scratch / "flekta.conllu"
    alone = bench.python("-c", _BY_ITSELF, model, corpus, theirs)
    wanted = _lemmas(theirs)
    rows: list[list[object]] = [["UDPipe by itself, no parser", alone.seconds, "1.00", len(wanted)]]
    for jobs in 1, 2:
        seconds = bench.flekta("analyze", corpus, *backend, "-j", jobs, "-o", ours).seconds
        same = sum(a == b for a, b in zip(_lemmas(ours), wanted, strict=True))
        rows.append([f"`analyze --jobs {jobs}`", seconds, f"{seconds / alone.seconds:.2f}", same])
    yield Table("udpipe", ["Run", "Seconds", "Ratio", "Lemmas equal to UDPipe's"], rows)

    trained = bench.scratch / "lt.flekta"
    bench.flekta("train", train, *backend, "-o", trained)
    scores = json.loads(bench.flekta("evaluate", trained, test, "--json").output)
    row = ["lt-sib200", 100 * scores["macro_f1"], bench.peer_score("chars", "lt-sib200")]
    yield Table("udpipe-categories", ["Macro-F1", "flekta on UDPipe", "`chars`"], [row])


def _lemmas(conllu: Path) -> list[tuple[str, str]]:
    rows = (line.split("\t") for line in conllu.read_text(encoding="utf-8").split("\n"))
    return [(row[1], row[2]) for row in rows if row[0].isdigit()]
