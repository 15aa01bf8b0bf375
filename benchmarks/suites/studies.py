"""Each shipped study on a thousand documents, beside `GridSearchCV` over the same cells."""

import gzip
import json
import random
from collections.abc import Iterator

from benchmarks.harness import Bench
from benchmarks.tables import Table
from flekta.runtime.parallel import worker_count

DOCUMENTS = 1000
STUDIES = (("czech-chunks", "cs-ctdc"), ("turkish-stems", "tr-ttc3600"), ("quick", "cs-ctdc"))


def run(bench: Bench) -> Iterator[Table]:
    rows = []
    for study, corpus in STUDIES:
        lines = gzip.decompress(bench.corpus(corpus, "train").read_bytes()).splitlines(True)
        sample = bench.scratch / f"{corpus}.jsonl"
        sample.write_bytes(b"".join(random.Random(0).sample(lines, DOCUMENTS)))
        options = ("--lang", corpus[:2], "--study", study, "--report", bench.scratch / "page.html")
        ours = bench.flekta("compare", sample, *options, "--json")
        cells = sum(cell["share"] == 1 for cell in json.loads(ours.output)["cells"])
        peer = bench.python("-m", "benchmarks.peers.grid_search", corpus[:2], study, sample)
        theirs = float(peer.output) * cells / worker_count(None)
        times = ours.seconds, ours.cpu_seconds, theirs
        rows.append([f"`{study}`", corpus, cells, *times, f"{theirs / ours.seconds:.0f}×"])
    header = ["Study", "Corpus", "Cells", "Seconds", "CPU seconds", "`GridSearchCV`", "Faster by"]
    yield Table("studies", header, rows)
