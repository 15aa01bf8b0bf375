"""Times one call for each distinct message of a corpus, and prints seconds as JSON.

python -m benchmarks.latency lemmatise|analyze|simplemma LANG CORPUS [--paced]
python -m benchmarks.latency predict MODEL CORPUS [--paced]

With --paced there are 600 calls, each 10 ms after the last, while the compiler works behind them.
"""

import json
import pickle
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.peers.recipes import read

WARM_UP = 500
_PAUSE = 0.01
_PACED_MESSAGES = 600


def function_of(job: str, argument: str) -> Callable[[str], object]:
    if job == "simplemma":
        from simplemma import text_lemmatizer

        return lambda text: text_lemmatizer(text, argument)
    if argument.endswith(".pickle"):
        peer = pickle.loads(Path(argument).read_bytes())
        return lambda text: peer.predict([text])
    import flekta

    if job == "predict":
        model = flekta.Categoriser.load(argument)
        return lambda text: model.predict([text])
    analyser = flekta.load(argument)
    if job == "lemmatise":
        return analyser.lemmatise
    return lambda text: [(token.lemma, token.upos) for token in analyser.analyze([text])[0]]


def main(job: str, argument: str, corpus: str, *options: str) -> None:
    messages = list(dict.fromkeys(read(corpus)[0]))
    if "--paced" in options:
        messages = messages[:_PACED_MESSAGES]
    function = function_of(job, argument)
    seconds = []
    for message in messages:
        start = time.perf_counter()
        function(message)
        seconds.append(time.perf_counter() - start)
        if "--paced" in options:
            time.sleep(_PAUSE)
    median = statistics.median(seconds[WARM_UP:])
    print(json.dumps({"first": seconds[0], "longest": max(seconds[1:]), "median": median}))


if __name__ == "__main__":
    main(*sys.argv[1:])
