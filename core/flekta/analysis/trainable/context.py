"""What the disambiguator sees of forms and readings, and the features that it builds from that."""

from __future__ import annotations

import numpy as np

from flekta.analysis.perceptron import Features, combined
from flekta.analysis.trainable.lexicon import Lexicon
from flekta.analysis.trainable.readings import Readings
from flekta.analysis.trainable.tagset import TRAITS
from flekta.analysis.trainable.words import MARK, Words
from flekta.text.columns import Array, Ints

FORM_COLUMNS = ("word", "ending", "shape", "likely", "roles", "verb", "head")
CANDIDATE_COLUMNS = (*TRAITS, "lexeme", "casing", "doubt", "rarity")

FEATURES = Features(
    FORM_COLUMNS,
    CANDIDATE_COLUMNS,
    (
        "doubt",
        "rarity",
        "tag",
        "role word[0]",
        "agreement ending[0]",
        "casing shape[-1] shape[0] shape[1]",
        "casing shape[0] likely[-1]",
        "role word[-1]",
        "role word[1]",
        "role roles[1]",
        "role likely[1] likely[2]",
        "agreement ending[1]",
        "lexeme likely[1]",
        "lexeme likely[-1]",
        "lexeme word[1]",
        "lexeme word[-1]",
        "role verb[-1..-8]",
        "role verb[1..8]",
        "agreement head[1..4]",
        "role role[-1]",
        "role role[-1] role[-2]",
        "agreement agreement[-1]",
        "concord concord[-1]",
        "role governor[-1..-6] upos[-1]",
        "role noun[-1..-6] word[-1]",
        "role clause[-1..-6] clause[-2..-8]",
        "role lexeme[-1]",
    ),
)
MARGINS = {"tag": 6, "role": 10, "upos": 6, "lexeme": 10}
_LEXEME, _UPOS, _ROLE, _AGREEMENT = map(
    CANDIDATE_COLUMNS.index, ("lexeme", "upos", "role", "agreement")
)
_DOUBT, _RARITY = map(CANDIDATE_COLUMNS.index, ("doubt", "rarity"))


def candidate_attributes(lexicon: Lexicon, words: Words, readings: Readings) -> Ints:
    lexemes, rows = readings.lexemes, readings.rows
    stems, seeds = lexicon.affixes.lemma_parts(words.spans.take(lexemes.forms), lexemes.edits)
    upos, casing = lexicon.tagset.classes[lexemes.classes, :2].T
    attributes = np.empty((len(rows), len(CANDIDATE_COLUMNS)), np.int32)
    attributes[:, : len(TRAITS)] = lexicon.tagset.traits.take(readings.tags, axis=0)
    attributes[:, _LEXEME] = combined(stems.keys(seeds), upos)[rows]
    attributes[:, _LEXEME + 1] = (upos * 4 + casing)[rows]
    attributes[:, _DOUBT] = (readings.lexeme_costs * 2 + lexemes.known)[rows]
    attributes[:, _RARITY] = readings.tag_costs + 32 * np.minimum(readings.seen, 3)
    return attributes


def head_starts(attributes: Ints) -> Ints:
    """Context must outweigh the probability that the form alone gives a reading."""
    starts: Ints = -4 * (attributes[:, _DOUBT] >> 1) - 2 * (attributes[:, _RARITY] & 31)
    return starts


def form_attributes(lexicon: Lexicon, words: Words, readings: Readings, candidates: Array) -> Ints:
    """Every form has a reading, and its first is the likeliest."""
    firsts = readings.offsets[:-1]
    best, upos = candidates[firsts], lexicon.tagset.strings[0][readings.tags[firsts]]
    word, shapes = words.spans.keys(), words.shapes
    ending = words.spans.trim(np.maximum(words.spans.sizes - 2, 0), 0).keys()
    plausible = head_starts(candidates) > np.repeat(head_starts(best), np.diff(readings.offsets)) - 14
    roles = np.bitwise_or.reduceat(plausible << (candidates[:, _ROLE] % 31), firsts)
    stop = (shapes == MARK).astype(np.int32)
    columns = (
        word,
        combined(ending, best[:, _UPOS]),
        shapes + 1,
        np.where(stop, word, best[:, _UPOS]),
        roles,
        np.where((upos == "VERB") | (upos == "AUX"), best[:, _LEXEME], stop),
        np.where(upos == "NOUN", combined(best[:, _AGREEMENT], roles), stop),
    )
    return np.stack(columns, axis=1, dtype=np.int32, casting="unsafe")
