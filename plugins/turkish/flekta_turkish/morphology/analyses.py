"""Readings spelt out: stem, lemma, UPOS, features and Oflazer's notation."""

from __future__ import annotations

from itertools import chain

import numpy as np

from flekta.plugin import Array, objects
from flekta_turkish.morphology.alphabet import plain
from flekta_turkish.morphology.automaton import WORD
from flekta_turkish.morphology.heads import HEAD_STATES
from flekta_turkish.morphology.headwords import Headwords
from flekta_turkish.morphology.lexicon import FIRST_GUESSED, FIRST_LISTED, Lexicon, Readings
from flekta_turkish.morphology.tagging import ATTRIBUTES, Tagging

_SOURCES = objects(
    [
        *("guesser" if state in ("Name", "Code") else "lexicon" for state in HEAD_STATES),
        *["guesser"] * (FIRST_LISTED - FIRST_GUESSED),
        "lexicon",
    ]
)


def capitalised(word: str) -> str:
    return word[:1].replace("i", "İ").upper() + word[1:]


def spell_out(lexicon: Lexicon, headwords: Headwords, readings: Readings) -> dict[str, Array]:
    """The public columns of a table of analyses."""
    roots, ids = readings.roots, readings.taggings.ids
    fields = objects(list(chain.from_iterable(readings.taggings.values)))
    table = fields.reshape(-1, len(Tagging._fields))
    tags, upos, feats, stem_tags, word_tags = (column[ids] for column in table.T[:5])
    stems = _stems(lexicon, readings)
    lemmas = headwords.find_lemmas(lexicon, readings, stems)

    is_name = table[:, Tagging._fields.index("is_name")].astype(np.bool_)[ids]
    is_word = lexicon.automaton.kinds[roots] == WORD
    rows = (~is_name).nonzero()[0]
    whole_chains = readings.numbers[0][:, ATTRIBUTES.index("chain")].view(np.uint32)
    headwords.upos.overwrite(upos, rows, roots[rows], whole_chains[ids[rows]])
    upos[roots == HEAD_STATES.index("Symbol")] = "SYM"
    rows = (is_name & is_word & (roots >= FIRST_GUESSED)).nonzero()[0]
    for column in stems, lemmas:
        column[rows] = objects(list(map(capitalised, column[rows].tolist())))
    return {
        "lemma": lemmas,
        "upos": upos,
        "feats": feats,
        "stem": stems,
        "source": _SOURCES.take(roots, mode="clip"),
        "Analysis": stems + tags,
        "StemTag": stem_tags,
        "WordTag": word_tags,
    }


def _stems(lexicon: Lexicon, readings: Readings) -> Array:
    roots, form_ids, heads = readings.roots, readings.form_ids, readings.heads
    stems: Array = lexicon.spellings[roots]
    rows = (roots < FIRST_LISTED).nonzero()[0]
    stems[rows] = heads.spellings[form_ids[rows]]
    rows = rows[
        (roots[rows] >= FIRST_GUESSED) | (readings.root_ends[rows] > heads.ends[form_ids[rows]])
    ]
    cuts = zip(*(a[rows].tolist() for a in (form_ids, readings.root_ends, roots)), strict=True)
    stems[rows] = objects([_cut(readings.forms[form], end, root) for form, end, root in cuts])
    return stems


def _cut(form: str, end: int, root: int) -> str:
    if root < FIRST_GUESSED:
        return form
    stem = plain(form[:end])
    return stem[:-1] + "k" if stem[-1] == "ğ" and end < len(form) else stem
