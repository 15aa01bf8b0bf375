"""What the disambiguator sees of forms and readings, and the features that it builds from that."""

from __future__ import annotations

import numpy as np

from flekta.analysis.perceptron import Features, combined
from flekta.analysis.trainable.candidates.readings import Readings
from flekta.analysis.trainable.lexicon.lexicon import Lexicon
from flekta.analysis.trainable.lexicon.tagset import ADPOSITION, MODIFIER, NOUN, TRAITS, VERB
from flekta.analysis.trainable.lexicon.words import MARK, Words
from flekta.arrays.ragged import Array, Ints

FORM_COLUMNS = (
    *("word", "ending", "shape", "likely", "roles", "onset"),
    *("verb", "finite", "head", "preposition"),  # These are sought in a range of neighbours.
)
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
        "casing shape[-1] shape[0]",
        "casing shape[0] shape[1]",
        "casing shape[0] likely[-1]",
        "role word[-1]",
        "role word[1]",
        "role roles[1]",
        "role roles[-1]",
        "role likely[-1] likely[-2]",
        "role likely[1] likely[2]",
        "agreement ending[1]",
        "agreement ending[-1]",
        "lexeme likely[1]",
        "lexeme likely[-1]",
        "lexeme onset[1] roles[1]",
        "role verb[-1..-8]",
        "role verb[1..8]",
        "agreement head[1..4]",
        "role preposition[-1..-4]",
        "role finite[-1..-8] finite[1..8]",
        "upos finite[1..8] shape[0]",
        "role role[-1]",
        "agreement agreement[-1]",
        "upos finite[-1..-8]",
    ),
)
MARGINS = {"tag": 4, "role": 6, "upos": 2, "lexeme": 3}
_UPOS, _ROLE, _AGREEMENT, _LEXEME, _CASING, _DOUBT, _RARITY = range(1, len(CANDIDATE_COLUMNS))
OF_LEXEME = slice(_LEXEME, _CASING + 1)


def tag_attributes(lexicon: Lexicon, tags: Array) -> Ints:
    """Candidates' columns, of which only those that the tag settles are filled."""
    traits = np.zeros((len(lexicon.tagset.tags), len(CANDIDATE_COLUMNS)), np.int32)
    traits[:, : len(TRAITS)] = lexicon.tagset.traits
    return traits.take(tags, axis=0)


def candidate_attributes(lexicon: Lexicon, words: Words, readings: Readings) -> Ints:
    lexemes, rows = readings.lexemes, readings.rows
    stems, seeds = lexicon.affixes.lemma_parts(words.spans.take(lexemes.forms), lexemes.edits)
    upos, casing = lexicon.tagset.classes[lexemes.classes, :2].T
    attributes = tag_attributes(lexicon, readings.tags)
    attributes[:, _LEXEME] = combined(stems.keys(seeds), upos)[rows]
    attributes[:, _CASING] = (upos * 4 + casing)[rows]
    attributes[:, _DOUBT] = (readings.lexeme_costs * 2 + lexemes.known)[rows]
    attributes[:, _RARITY] = readings.tag_costs + 32 * np.minimum(readings.seen, 3)
    return attributes


def head_starts(attributes: Ints) -> Ints:
    """Context must outweigh the probability that the form alone gives a reading."""
    starts: Ints = -4 * (attributes[:, _DOUBT] >> 1) - 2 * (attributes[:, _RARITY] & 31)
    return starts


def form_attributes(lexicon: Lexicon, words: Words, readings: Readings, candidates: Array) -> Ints:
    """Every form has a reading, and its first is the likeliest. A search passes over a 0."""
    firsts, spans = readings.offsets[:-1], words.spans
    best, kinds = candidates[firsts], lexicon.tagset.kinds[readings.tags[firsts]]
    word, starts = spans.keys(), head_starts(candidates)
    plausible = starts > starts[firsts].repeat(np.diff(readings.offsets)) - 14
    roles = np.bitwise_or.reduceat(plausible << (candidates[:, _ROLE] % 31), firsts)
    stop = words.shapes == MARK
    columns = (
        word,
        combined(spans.last(2).keys(), best[:, _UPOS]),
        words.shapes + 1,
        np.where(stop, word, best[:, _UPOS]),
        roles,
        spans.codes.take(spans.starts, mode="clip"),
        np.where(kinds >= VERB, best[:, _LEXEME], stop),
        np.where(stop, word, np.where(kinds >= VERB, kinds, 0)),
        np.where(kinds == NOUN, combined(best[:, _AGREEMENT], roles), stop),
        np.where(kinds == ADPOSITION, word, kinds != MODIFIER),
    )
    return np.stack(columns, axis=1, dtype=np.int32, casting="unsafe")
