"""The median time of `predict` on one short text that the loaded model has not met.

python -m benchmarks.latency MODEL CORPUS
"""

import pickle
import statistics
import sys
import time
from pathlib import Path

import flekta
from benchmarks.peers.recipes import read

if __name__ == "__main__":
    path, corpus = map(Path, sys.argv[1:])
    if path.suffix == ".flekta":
        model = flekta.Categoriser.load(path)
    else:
        model = pickle.loads(path.read_bytes())
    seconds = []
    for text in read(corpus)[0][:500]:
        start = time.perf_counter()
        model.predict([" ".join(text.split()[:20])])
        seconds.append(time.perf_counter() - start)
    print(statistics.median(seconds))
