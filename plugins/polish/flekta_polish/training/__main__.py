"""python -m flekta_polish.training TREEBANK... [-o PACK]"""

from __future__ import annotations

import argparse
import gc
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from flekta.plugin import WORDFREQ_CREDIT, read_treebank, train_pack, wordfreq_frequencies
from flekta_polish import PACK
from flekta_polish.training.conventions import Sentence, treebank_sentences
from flekta_polish.training.dictionary import conjugations, dictionary_credit, look_up
from flekta_polish.training.sentences import own_sentences
from flekta_polish.training.word_list import word_list

CREDITS = (
    "This pack: CC BY-SA 4.0, and BSD-2-Clause for what it has from Morfeusz's dictionary.",
    "UD Polish-PUD, by Alina Wróblewska: CC BY-SA 4.0.",
    WORDFREQ_CREDIT,
    "The project's own sentences and word lists, which are model-labelled.",
)
# The commonest words of the frequency list are looked up, and of those the commonest get their
# diacritics back from a table. Both numbers are as large as a pack of 4.3 MB allows.
_WORDS, _SPELLINGS = 330_000, 170_000
_CONJUGATED_VERBS = 700
_GOLDEN_RATIO = (5**0.5 - 1) / 2


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the Polish language pack.")
    parser.add_argument("treebanks", type=Path, nargs="+", help="CoNLL-U files of UD Polish-PUD")
    parser.add_argument("-o", "--output", type=Path, default=PACK)
    arguments = parser.parse_args()
    gc.disable()  # It would keep searching millions of small objects that all stay in use.
    treebank = [
        sentence
        for path in arguments.treebanks
        for annotated in read_treebank(path)
        for sentence in treebank_sentences(annotated)
    ]
    frequencies = dict(islice(wordfreq_frequencies("pl").items(), _WORDS))
    if not frequencies:
        parser.error("the package wordfreq is not installed")
    readings = look_up(filter(str.isalpha, frequencies))
    readings |= look_up(conjugations(readings, _CONJUGATED_VERBS))
    listed = word_list(readings, frequencies)
    pack = train_pack(
        "pl",
        _mixed(treebank, list(own_sentences(listed))),
        listed=listed,
        frequencies=frequencies,
        credits=(*CREDITS, dictionary_credit()),
        most_spellings=_SPELLINGS,
    )
    pack.save(arguments.output)


def _mixed(treebank: Sequence[Sentence], own: Sequence[Sentence]) -> list[Sentence]:
    """The treebank in its order, with our sentences scattered through it.

    Training holds out runs of sentences, and ours come in runs about one word.
    """
    places = [number / len(treebank) for number in range(len(treebank))]
    places += [number * _GOLDEN_RATIO % 1 for number in range(len(own))]
    sentences = [*treebank, *own]
    return [sentences[number] for number in sorted(range(len(places)), key=places.__getitem__)]


if __name__ == "__main__":
    main()
