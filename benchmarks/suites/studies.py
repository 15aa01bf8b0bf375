"""The papers' studies on a thousand documents, beside scikit-learn over the same cells."""

import json
from collections.abc import Iterator

from benchmarks.harness import Bench
from benchmarks.tables import Table, ratio

DOCUMENTS = 1000
STUDIES = (("czech-chunks", "cs-ctdc"), ("turkish-stems", "tr-ttc3600"))


def run(bench: Bench) -> Iterator[Table]:
    rows = []
    for study, corpus in STUDIES:
        sample = bench.sample(corpus, DOCUMENTS)
        ours = bench.flekta("compare", sample, "--lang", corpus[:2], "--study", study, "--json")
        cells = sum(cell["share"] == 1 for cell in json.loads(ours.output)["cells"])
        peer = bench.python("-m", "benchmarks.peers.grid_search", corpus[:2], study, sample)
        theirs = float(peer.output) * cells
        times = ours.seconds, ours.cpu_seconds, theirs
        rows.append([f"`{study}`", corpus, cells, *times, ratio(theirs, ours.cpu_seconds)])
    header = ["Study", "Corpus", "Cells", "Seconds", "CPU seconds", "scikit-learn's", "Faster by"]
    yield Table("studies", header, rows)
