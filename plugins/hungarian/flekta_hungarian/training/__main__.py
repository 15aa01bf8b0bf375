"""python -m flekta_hungarian.training TREEBANK... [-o PACK]"""

from __future__ import annotations

import argparse
import gc
from pathlib import Path

from flekta.plugin import WORDFREQ_CREDIT, read_treebank, train_pack, wordfreq_frequencies
from flekta_hungarian import PACK
from flekta_hungarian.training.corrections import corrected
from flekta_hungarian.training.questions import with_joined_questions

CREDITS = (
    "This pack: CC BY-SA 4.0.",
    "NYTK-NerKor, by Eszter Simon and Noémi Vadász: CC BY-SA 4.0.",
    WORDFREQ_CREDIT,
)


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the Hungarian language pack.")
    parser.add_argument("treebanks", type=Path, nargs="+", help="CoNLL-U files of NYTK-NerKor")
    parser.add_argument("-o", "--output", type=Path, default=PACK)
    arguments = parser.parse_args()
    if not (frequencies := wordfreq_frequencies("hu")):
        parser.error("the package wordfreq is not installed")
    gc.disable()  # It would keep searching millions of small objects that all stay in use.
    sentences = corrected(
        [
            [(token.form, token.analysis) for token in sentence.tokens]
            for path in arguments.treebanks
            for sentence in read_treebank(path)
        ]
    )
    pack = train_pack(
        "hu",
        with_joined_questions(sentences),
        frequencies=frequencies,
        credits=CREDITS,
    )
    pack.save(arguments.output)


if __name__ == "__main__":
    main()
