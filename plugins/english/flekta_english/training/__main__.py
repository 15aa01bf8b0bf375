"""python -m flekta_english.training TREEBANK..."""

from __future__ import annotations

import argparse
import gc
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from flekta.plugin import WORDFREQ_CREDIT, read_treebank, train_pack, wordfreq_frequencies
from flekta_english import PACK
from flekta_english.training.sentences import Sentence, training_sentences
from flekta_english.training.vocabulary import Vocabulary

CREDITS = (
    "This pack: CC BY-SA 4.0.",
    "UD English-EWT, by Natalia Silveira, Timothy Dozat, Christopher Manning and others: "
    "CC BY-SA 4.0.",
    WORDFREQ_CREDIT,
    "The project's own word lists, which are model-labelled.",
)
_OPEN_CLASSES = ("NOUN", "PROPN", "VERB", "ADJ", "X")
_LEAST_USES = 5


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the English language pack.")
    parser.add_argument("treebanks", type=Path, nargs="+", help="CoNLL-U files")
    parser.add_argument("-o", "--output", type=Path, default=PACK)
    arguments = parser.parse_args()
    if not (frequencies := wordfreq_frequencies("en")):
        parser.error("Run: pip install wordfreq")
    gc.disable()  # It would keep searching millions of small objects that all stay in use.
    treebank = [sentence for path in arguments.treebanks for sentence in read_treebank(path)]
    sentences = training_sentences(treebank)
    listed = Vocabulary(frequencies, _function_words(sentences)).listed()
    pack = train_pack("en", sentences, listed=listed, frequencies=frequencies, credits=CREDITS)
    pack.save(arguments.output)


def _function_words(sentences: Sequence[Sentence]) -> set[str]:
    """The forms that are hardly ever a noun, a verb or an adjective."""
    uses = Counter(
        (form.lower(), analysis.upos in _OPEN_CLASSES)
        for sentence in sentences
        for form, analysis in sentence
    )
    return {form for form, _ in uses if uses[form, False] >= _LEAST_USES * (1 + uses[form, True])}


if __name__ == "__main__":
    main()
