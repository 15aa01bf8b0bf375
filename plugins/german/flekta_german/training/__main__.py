"""python -m flekta_german.training TREEBANK..."""

from __future__ import annotations

import argparse
import gc
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from flekta.plugin import (
    WORDFREQ_CREDIT,
    Analysis,
    read_treebank,
    simplemma_credit,
    simplemma_evidence,
    train_pack,
    wordfreq_frequencies,
)
from flekta_german import PACK
from flekta_german.spelling import AS_TYPED, respell
from flekta_german.training.genders import Genders
from flekta_german.training.own_words import read_function_words, read_genders
from flekta_german.training.sentences import Sentence, training_sentences
from flekta_german.training.spellings import respelled_frequencies, words_as_typed
from flekta_german.training.vocabulary import build_vocabulary

CREDITS = (
    "This pack: its table of forms and lemmas under ODbL 1.0, and the rest under CC BY-SA 4.0.",
    "UD German-GSD, by Slav Petrov, Wolfgang Seeker and others: CC BY-SA 4.0.",
    "UD German-PUD, by Hans Uszkoreit and others: CC BY-SA 3.0.",
    WORDFREQ_CREDIT,
    "The project's own word lists, which are model-labelled.",
)
_MOST_SPELLINGS = 190_000  # What the pack has room for.
_OPEN_CLASSES = ("NOUN", "PROPN", "VERB", "ADJ", "X")
_LEAST_USES = 3


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the German language pack.")
    parser.add_argument("treebanks", type=Path, nargs="+", help="CoNLL-U files")
    parser.add_argument("-o", "--output", type=Path, default=PACK)
    arguments = parser.parse_args()
    if "simplemma 1.2.0" not in simplemma_credit():
        parser.error("Put simplemma 1.2.0 on PYTHONPATH. Later ones may forbid commercial use.")
    if not (counted := wordfreq_frequencies("de")):
        parser.error("Run: pip install wordfreq")
    gc.disable()  # It would keep searching millions of small objects that all stay in use.

    dictionary, frequencies = _respelled_lists(counted)

    treebank = [sentence for path in arguments.treebanks for sentence in read_treebank(path)]
    sentences = training_sentences(treebank, dictionary)
    own = read_function_words()
    function_words = _function_words(sentences) | {form for form, _ in own}
    genders = Genders(_seen_genders(sentences), read_genders())
    listed, evidence = build_vocabulary(dictionary, frequencies, genders, function_words)
    train_pack(
        "de",
        sentences,
        listed=listed + own,
        evidence=evidence,
        frequencies=frequencies,
        most_spellings=_MOST_SPELLINGS,
        credits=(*CREDITS, simplemma_credit()),
    ).save(arguments.output)


def _respelled_lists(counted: Mapping[str, float]) -> tuple[dict[str, str], dict[str, float]]:
    """The dictionary and the frequencies, spelt as the analyser will spell. Writes `AS_TYPED`."""
    forms, lemmas = simplemma_evidence("de")
    as_typed = words_as_typed(forms, counted)
    AS_TYPED.write_text("\n".join([*as_typed, ""]), encoding="utf-8")
    listed = dict(zip(forms, map(cache(respell), lemmas), strict=True))
    # `Füßen` keeps its own lemma, and does not get that of the town `Füssen`.
    dictionary = {(own := respell(form)): listed.get(own, lemma) for form, lemma in listed.items()}
    return dictionary, respelled_frequencies(counted, set(as_typed))


def _function_words(sentences: Sequence[Sentence]) -> set[str]:
    """The forms that are hardly ever a noun, a verb or an adjective."""
    uses = Counter(
        (form.lower(), analysis.upos in _OPEN_CLASSES)
        for sentence in sentences
        for form, analysis in sentence
    )
    return {form for form, _ in uses if uses[form, False] >= _LEAST_USES * (1 + uses[form, True])}


def _seen_genders(sentences: Sequence[Sentence]) -> Iterator[tuple[str, str]]:
    analyses: Iterator[Analysis] = (analysis for words in sentences for _, analysis in words)
    for analysis in analyses:
        for feature in analysis.feats.split("|"):
            if analysis.upos == "NOUN" and feature.startswith("Gender="):
                yield analysis.lemma, feature.removeprefix("Gender=")


if __name__ == "__main__":
    main()
