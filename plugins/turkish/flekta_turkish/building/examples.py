"""Annotated sentences as the perceptron's lattices."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain

import numpy as np

from flekta.plugin import Column, Ints, Lattice, hashed, lengths, offsets_of
from flekta_turkish.building.lexicon.roots import is_unanalysed
from flekta_turkish.building.listing import ListedReading, list_readings
from flekta_turkish.building.sources.corpora import (
    BOUN,
    TRMOR,
    GoldSentence,
    GoldToken,
    split_analysis,
)
from flekta_turkish.building.sources.lookalikes import MADE_UP
from flekta_turkish.morphology.alphabet import plain
from flekta_turkish.morphology.context import CORPUS, describe_readings
from flekta_turkish.morphology.forms import Forms
from flekta_turkish.morphology.lexicon import FIRST_LISTED, RootLexicon
from flekta_turkish.morphology.readings import FoundReadings
from flekta_turkish.morphology.tagging import tagging_of

# Text is analysed by the conventions of these corpora, whose number in the column CORPUS is 0.
_OWN_CONVENTIONS = (TRMOR, BOUN, MADE_UP)
_CLEAR_GAP = 6  # In bits. An annotation that is so much less likely than another may be a slip.


@dataclass(frozen=True, eq=False)
class GoldLattice:
    lattice: Lattice
    right: list[list[int]]  # Per token, the rows that agree with its annotation.

    @staticmethod
    def concatenate(parts: Sequence[GoldLattice]) -> GoldLattice:
        lattices = [part.lattice for part in parts]
        first_forms = offsets_of(lengths([lattice.forms for lattice in lattices]))
        first_rows = offsets_of(lengths([lattice.candidates for lattice in lattices])).tolist()
        lattice = Lattice(
            offsets_of(np.concatenate([np.diff(part.sentence_offsets) for part in lattices])),
            np.concatenate(
                [part.form_ids + n for part, n in zip(lattices, first_forms, strict=False)]
            ),
            offsets_of(np.concatenate([np.diff(part.offsets) for part in lattices])),
            np.concatenate([part.forms for part in lattices]),
            np.concatenate([part.candidates for part in lattices]),
        )
        right = [
            [row + first for row in rows]
            for part, first in zip(parts, first_rows, strict=False)
            for rows in part.right
        ]
        return GoldLattice(lattice, right)

    def restricted(self) -> tuple[Lattice, Ints]:
        """A lattice of the right rows alone, where a token has any, and each row's old number."""
        whole = self.lattice
        bounds = whole.offsets.tolist()
        runs = [
            rows or range(bounds[form], bounds[form + 1])
            for rows, form in zip(self.right, whole.form_ids.tolist(), strict=True)
        ]
        rows = np.fromiter(chain.from_iterable(runs), np.int32)
        own_forms = np.arange(len(runs), dtype=np.int32)
        columns = offsets_of(lengths(runs)), whole.forms[whole.form_ids], whole.candidates[rows]
        return Lattice(whole.sentence_offsets, own_forms, *columns), rows


def examples_of(lexicon: RootLexicon, sentences: Sequence[GoldSentence]) -> GoldLattice:
    """The sentences are of one corpus."""
    tokens = [token for sentence in sentences for token in sentence.tokens]
    forms = Column.of(token.form for token in tokens)
    listing = list_readings(lexicon, forms.values)
    bounds = listing.found.offsets.tolist()

    @cache
    def right_rows(token: GoldToken, form: int) -> list[int]:
        rows = {row: listing.readings[row] for row in range(bounds[form], bounds[form + 1])}
        if token.analyses:
            right = _agreeing_with_analysis(token, rows)
        else:
            right = _agreeing_with_lemma(token, rows) if token.lemma else []
        if token.upos == "PROPN":
            return right
        return [row for row in right if rows[row].serves_as_name == token.is_in_name] or right

    lattice = lattice_of(lexicon, listing.forms, listing.found, sentences, forms.ids)
    corpus = sentences[0].corpus
    lattice.forms[:, CORPUS] = 0 if corpus in _OWN_CONVENTIONS else hashed([corpus])[0]
    return GoldLattice(lattice, list(map(right_rows, tokens, forms.ids.tolist())))


def lattice_of(
    lexicon: RootLexicon,
    forms: Forms,
    found: FoundReadings,
    sentences: Sequence[GoldSentence],
    ids: Ints,
) -> Lattice:
    """`ids` has each token's form."""
    bounds = offsets_of(lengths([sentence.tokens for sentence in sentences]))
    return Lattice(bounds, ids, found.offsets, *describe_readings(lexicon, forms, found))


def _agreeing_with_analysis(token: GoldToken, rows: dict[int, ListedReading]) -> list[int]:
    root, tags = split_analysis(token.analyses[0])
    near = [row for row, reading in rows.items() if plain(reading.stem) == plain(root)]
    if is_unanalysed(token):
        return [row for row in near if not token.form.islower() or rows[row].root >= FIRST_LISTED]
    return [row for row in near if rows[row].groups.tags == tags] or near


def _agreeing_with_lemma(token: GoldToken, rows: dict[int, ListedReading]) -> list[int]:
    """A treebank's lemma may be the stem, our lemma, or a word between the two."""
    wanted = plain(token.lemma)
    near = []
    for row, reading in rows.items():
        stem, lemma = plain(reading.stem), plain(reading.lemma)
        if wanted in (stem, lemma) or (wanted.startswith(stem) and lemma.startswith(wanted)):
            near.append(row)
    # `sana` with the lemma `san` and the tag PRON is a slip, and teaches nothing.
    if any(_has_upos_of(token, reading) for reading in rows.values()):
        near = [row for row in near if _has_upos_of(token, rows[row])]
    case = f"Case={token.case}"
    in_case = [row for row in near if case in tagging_of(rows[row].groups.tags).feats.split("|")]
    near = in_case or near
    # `deneme` with the lemma `dene` could also be a command, but hardly is.
    least = min((rows[row].surprisal for row in near), default=0)
    return [row for row in near if rows[row].surprisal < least + _CLEAR_GAP]


def _has_upos_of(token: GoldToken, reading: ListedReading) -> bool:
    """A treebank may call a listed verbal noun a verb, and a part of a name a noun."""
    is_name = token.is_in_name is not False and reading.serves_as_name
    return token.upos in (reading.upos, reading.groups.upos) or is_name
