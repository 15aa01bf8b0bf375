"""Feed spoilt files to the readers. Each must work, or raise FlektaError, within ten seconds.

python tests/datasets/fuzz.py [--seconds 600] [--seed 0] [--folder fuzzed] [TARGET...]

The seconds are CPU time. The first file of each kind of failure stays in the folder.
"""

import argparse
import faulthandler
import io
import logging
import shutil
import signal
import sys
import time
import traceback
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random

from mutations import spoil_archive, spoil_bytes, spoil_text

import flekta
from flekta.analysis.chunking import GrammarFile
from flekta.experiments.study.file import load_study, study_text
from flekta.formats.conllu.writer import ConlluWriter
from flekta.formats.jsonl import JsonLinesWriter
from flekta.formats.parquet.writer import ParquetWriter
from flekta.plugin import read_treebank

ROOT = Path(__file__).parents[2]
FILES = Path(__file__).with_name("format-1")
TEXTS = [
    "Kdybyste přišli, mohli jste vidět dva krásné góly.",
    "",
    "Banka 3. 1. zvysila sazby o 2 %.",
]
CZECH = flekta.load("cs")
ANALYSED = CZECH.analyze(TEXTS)


def use_documents(path):
    for batch in flekta.read(path, "cs"):
        documents = CZECH.annotate(batch.stored) if batch.stored else CZECH.analyze(batch)
        for kind in (ConlluWriter, JsonLinesWriter, ParquetWriter):
            writer = kind(io.BytesIO())
            writer.write(writer.encode(documents))
            writer.close()


def use_model(path):
    model = flekta.Categoriser.load(path)
    model.predict(TEXTS)
    model.explain(TEXTS)


# How to use a file, and the files to spoil.
TARGETS = {
    "conllu": (use_documents, sorted(FILES.parent.rglob("*.conllu"))),
    "treebank": (read_treebank, sorted(FILES.parent.rglob("*.conllu"))),
    "parquet": (use_documents, sorted(FILES.glob("*.parquet"))),
    "table": (use_documents, [ROOT / "corpora/cs-sample.test.csv"]),
    "grammar": (
        lambda path: GrammarFile(path).chunk(ANALYSED),
        sorted(ROOT.glob("plugins/*/*/data/chunks.txt")),
    ),
    "study": (
        lambda path: study_text(load_study(path)),
        sorted(ROOT.glob("core/flekta/experiments/study/shipped/*.toml")),
    ),
    "model": (use_model, sorted(FILES.glob("*.flekta"))),
    "pack": (
        lambda path: flekta.load("cs", f"trained:{path}").analyze(TEXTS),
        sorted(FILES.glob("*.pack")),
    ),
}


def spoilt(target, random, folder):
    original = random.choice(TARGETS[target][1])
    path = folder / f"current{original.suffix}"
    if target == "parquet" or random.random() < 0.1:
        path.write_bytes(spoil_bytes(original.read_bytes(), random))
    elif target in ("model", "pack"):
        spoil_archive(original, path, random)
    else:
        path.write_bytes(spoil_text(original.read_bytes(), random))
    return path


def outcome_of(target, path):
    try:
        TARGETS[target][0](path)
    except flekta.FlektaError:
        return "refused"
    return "read"


class Hang(BaseException):
    """Not an Exception, so that no reader can take it for damage."""


def _hang(*_):
    raise Hang


def failure_of(error):
    """Its type, and the last line of flekta that it passed."""
    frames = traceback.extract_tb(error.__traceback__)
    ours = [frame for frame in frames if "/flekta" in frame.filename][-1]
    return f"{type(error).__name__} at {ours.filename}:{ours.lineno}"


def fuzz(targets, seconds, seed, folder):
    """Each target gets the same share of the time. Ctrl-C ends early, with the counts."""
    spent, counts, failures = Counter(dict.fromkeys(targets, 0.0)), Counter(), set()
    signal.signal(signal.SIGPROF, _hang)
    with suppress(KeyboardInterrupt):
        while spent.total() < seconds:
            target, start = min(spent, key=spent.get), time.process_time()
            path = spoilt(target, Random(f"{seed} {counts.total()}"), folder)
            signal.setitimer(signal.ITIMER_PROF, 10)
            try:
                counts[target, outcome_of(target, path)] += 1
            except (Exception, Hang) as error:
                counts[target, "failed"] += 1
                if (failure := failure_of(error)) not in failures:
                    failures.add(failure)
                    kept = shutil.copy(path, path.with_stem(f"{target}-{len(failures)}"))
                    print(f"{kept}: {failure}: {error!s:.200}", flush=True)
            signal.setitimer(signal.ITIMER_PROF, 0)
            spent[target] += time.process_time() - start
    for target in targets:
        tally = (f"{counts[target, end]:,} {end}" for end in ("read", "refused", "failed"))
        print(target, f"{spent[target]:.0f} s", *tally, sep="\t")
    return failures


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("targets", nargs="*", default=list(TARGETS), help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", default="0")
    parser.add_argument("--folder", type=Path, default=Path("fuzzed"))
    options = parser.parse_args()
    options.folder.mkdir(exist_ok=True)
    logging.disable()
    faulthandler.enable()  # After a crash in compiled code, the file is the newest `current.*`.
    sys.exit(bool(fuzz(**vars(options))))
