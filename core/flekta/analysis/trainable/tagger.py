"""The hooks that analyse text with a pack."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from flekta.analysis.readings import Choices, Readings
from flekta.analysis.trainable.candidates.accents import VOTES_NEEDED
from flekta.analysis.trainable.candidates.lexemes import propose_lexemes
from flekta.analysis.trainable.candidates.output import SOURCES, Scored, spell_out
from flekta.analysis.trainable.candidates.readings import rank_readings
from flekta.analysis.trainable.candidates.spellings import respell
from flekta.analysis.trainable.context import FORM_VOTE, HAS_SECOND, describe
from flekta.analysis.trainable.lexicon.words import FoldedForms
from flekta.analysis.trainable.pack import Pack
from flekta.arrays.ragged import Ints
from flekta.hookspecs import hookimpl
from flekta.runtime.kernels import kernel
from flekta.text.analyses import Tag
from flekta.text.documents import Documents

# A wider search finds hardly any better path.
_BEAM, _WIDTH = 3, 27


class Tagger:
    """Reads its pack at the first text. Only a file that nobody overwrites may be `mapped`."""

    fixed_types = True

    def __init__(
        self,
        path: Path,
        fold: Callable[[str], str],
        mapped: bool = False,
        respell: Callable[[str], str] | None = None,
    ) -> None:
        self._path = path
        self._fold = fold
        self._mapped = mapped
        self._respell = respell

    @cached_property
    def pack(self) -> Pack:
        return Pack.load(self._path, self._mapped)

    @cached_property
    def _tagset(self) -> list[Tag]:
        return [Tag(upos, feats, source) for upos, feats in self.pack.tags for source in SOURCES]

    @cached_property
    def _longest_ending(self) -> int:
        return int(np.diff(self.pack.lexicon.affixes.offsets).max())

    @hookimpl
    def morph_analyse(self, forms: Sequence[str]) -> Readings:
        if self._respell:
            forms = list(map(self._respell, forms))
        pack = self.pack
        lexicon, perceptron = pack.lexicon, pack.disambiguator
        words = FoldedForms.of(forms, self._fold, pack.marks)
        spellings = respell(lexicon, words)
        lexemes = propose_lexemes(lexicon, spellings)
        readings = rank_readings(lexicon, pack.ranker, spellings, lexemes)
        attributes = describe(lexicon, spellings, lexemes, readings)
        priors = perceptron.priors(readings.offsets, *attributes)
        scored = Scored(*readings, attributes.candidates, priors, pack.reach)
        width = perceptron.features.context_width
        out = spell_out(lexicon, words, spellings, lexemes, scored, width, self._longest_ending)
        return Readings(
            offsets=out.offsets,
            codes=out.codes,
            spans=out.spans,
            tags=out.tags,
            tagset=self._tagset,
            form_numbers=attributes.forms,
            numbers=out.candidates,
            priors=out.priors,
            variants=spellings.variant_offsets,
        )

    @hookimpl
    def disambiguate(self, tokens: Documents, choices: Choices) -> Ints:
        lattice = choices.lattice
        choose = _choose_variants.sized(2 * len(lattice.form_ids))
        choose(tokens.token_offsets, lattice.forms, lattice.form_ids)
        return self.pack.disambiguator.decode(
            lattice, priors=choices.priors, lemmas=choices.lemmas, beam=_BEAM, width=_WIDTH
        )


@kernel
def _choose_variants(document_offsets: Ints, attributes: Ints, variants: Ints) -> None:
    """In a document that is typed without diacritics, move each token to its second variant."""
    for document in range(len(document_offsets) - 1):
        first, last = document_offsets[document], document_offsets[document + 1]
        votes = 0
        for token in range(first, last):
            votes += attributes[variants[token], FORM_VOTE]
        if votes >= VOTES_NEEDED:
            for token in range(first, last):
                variants[token] += attributes[variants[token], HAS_SECOND]
