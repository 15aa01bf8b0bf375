"""Annotated sentences as the perceptron's lattices."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from flekta.plugin import Column, Ints, Lattice, hashed, lengths, offsets_of
from flekta_turkish.building.lexicon.roots import is_unanalysed
from flekta_turkish.building.sources.corpora import TRMOR, Sentence, Token, split_analysis
from flekta_turkish.morphology.alphabet import plain
from flekta_turkish.morphology.analyses import spell_out
from flekta_turkish.morphology.context import SCHOOL, attributes_of
from flekta_turkish.morphology.headwords import Headwords
from flekta_turkish.morphology.lexicon import FIRST_LISTED, Lexicon, Readings


@dataclass(frozen=True, eq=False)
class Examples:
    lattice: Lattice
    right: list[list[int]]  # Per token, the rows that agree with its annotation.

    @staticmethod
    def concatenate(parts: Sequence[Examples]) -> Examples:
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
        return Examples(lattice, right)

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


def examples_of(lexicon: Lexicon, headwords: Headwords, sentences: Sequence[Sentence]) -> Examples:
    """The sentences are of one school."""
    tokens = [token for sentence in sentences for token in sentence.tokens]
    forms = Column.of(token.form for token in tokens)
    readings = lexicon.read(forms.values)
    columns = spell_out(lexicon, headwords, readings)
    stems, lemmas = (list(map(plain, columns[name].tolist())) for name in ("stem", "lemma"))
    tags, upos = [tagging.tags for tagging in readings.taggings], columns["upos"].tolist()
    bounds, is_listed = readings.offsets.tolist(), (readings.roots >= FIRST_LISTED).tolist()

    def right_rows(token: Token, form: int) -> list[int]:
        rows = range(bounds[form], bounds[form + 1])
        if not token.analyses:
            near = [row for row in rows if lemmas[row] == plain(token.lemma)]
            alike = [row for row in rows if upos[row] == token.upos]
            # `sana` with the lemma `san` and the tag PRON is a slip, and teaches nothing.
            return [row for row in near if row in alike] if alike else near
        root, wanted = split_analysis(token.analyses[0])
        near = [row for row in rows if stems[row] == plain(root)]
        if is_unanalysed(token):
            return [row for row in near if not token.form.islower() or is_listed[row]]
        return [row for row in near if tags[row] == wanted] or near

    lattice = lattice_of(lexicon, readings, sentences, forms.ids)
    lattice.forms[:, SCHOOL] = hashed([sentences[0].school])[0] * (sentences[0].school != TRMOR)
    return Examples(lattice, list(map(right_rows, tokens, forms.ids.tolist())))


def lattice_of(
    lexicon: Lexicon, readings: Readings, sentences: Sequence[Sentence], form_ids: Ints
) -> Lattice:
    bounds = offsets_of(lengths([sentence.tokens for sentence in sentences]))
    return Lattice(bounds, form_ids, readings.offsets, *attributes_of(lexicon, readings))
