"""Choose how sure the detector of languages must be.

python -m benchmarks.tuning.detection DATA

For each threshold it prints the percentage of texts that are named rightly and wrongly; the rest
would be refused. The texts are from training files: whole, without diacritics, and cut to four
words. Copy the choice into core/flekta/datasets/language.py.
"""

import argparse
from collections.abc import Callable, Iterator
from pathlib import Path

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from benchmarks.peers.recipes import read
from benchmarks.tables import Table
from flekta.formats.conllu.treebank import read_treebank
from flekta.text.spelling import strip_diacritics

THRESHOLDS = (0.5, 0.7, 0.9)
TYPINGS: dict[str, Callable[[str], str]] = {
    "whole": str,
    "no diacritics": strip_diacritics,
    "four words": lambda text: " ".join(text.split()[:4]),
}
_CORPORA = ("*-sib200", "cs-facebook", "tr-offenseval")
_TREEBANKS = ("en/train/*-dev.*", "de/train/*-dev.*", "pl/train/*", "hu/train/*")
_TEXTS, _CHARACTERS = 300, 300


def _sources(data: Path) -> Iterator[tuple[str, list[str]]]:
    """Each file's name, which starts with its language's code, and its texts."""
    for pattern in _CORPORA:
        for path in sorted(data.glob(f"corpora/{pattern}.train.jsonl.gz")):
            yield path.name, read(str(path))[0]
    for pattern in _TREEBANKS:
        for path in sorted(data.glob(f"treebanks/{pattern}")):
            yield path.name, [sentence.text for sentence in read_treebank(path)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    rows = []
    for name, texts in _sources(parser.parse_args().data):
        sample = texts[:: 1 + len(texts) // _TEXTS]
        for typing, retype in TYPINGS.items():
            guesses = [identifier.classify(retype(text)[:_CHARACTERS]) for text in sample]
            cells = []
            for threshold in THRESHOLDS:
                sure = [code for code, chance in guesses if chance >= threshold]
                right = sure.count(name[:2])
                cells.append(f"{right / len(sample):.0%}, {(len(sure) - right) / len(sample):.0%}")
            rows.append([name.partition(".")[0], typing, *cells])
    header = ("Texts", "Typed", *(f"Right, wrong at {threshold}" for threshold in THRESHOLDS))
    print(Table("detection", header, rows).markdown())


if __name__ == "__main__":
    main()
