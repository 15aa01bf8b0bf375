"""The hooks that analyse text with a pack."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from flekta.analysis.perceptron import Lattice
from flekta.analysis.trainable import context
from flekta.analysis.trainable.candidates.lemma_spelling import spell_lemmas, spell_stems
from flekta.analysis.trainable.candidates.lexeme_proposals import propose_lexemes
from flekta.analysis.trainable.candidates.readings import read_forms
from flekta.analysis.trainable.candidates.respelling import choose_spellings, respell
from flekta.analysis.trainable.lexicon.words import Words
from flekta.analysis.trainable.pack import Pack
from flekta.arrays.ragged import Ints, objects, offsets_of
from flekta.hookspecs import hookimpl
from flekta.text.analyses import Analyses, Candidates
from flekta.text.documents import Documents

_SOURCES = objects(["guesser", "lexicon"])
# So many forms at a time keep the working arrays in the processor's cache.
_CHUNK = 8192
# Context hardly ever makes up for a prior that is so far behind the best of its form.
_REACH = 800


class Tagger:
    """Reads its pack at the first text."""

    def __init__(self, path: Path, fold: Callable[[str], str]) -> None:
        self._path, self._fold = path, fold
        self._pack: Pack | None = None
        self._lock = threading.Lock()

    @property
    def pack(self) -> Pack:
        with self._lock:
            if self._pack is None:
                self._pack = Pack.load(self._path)
            return self._pack

    @hookimpl
    def morph_analyse(self, forms: Sequence[str]) -> Candidates | None:
        chunks = [self._analyse(forms[at : at + _CHUNK]) for at in range(0, len(forms), _CHUNK)]
        return Candidates.concatenate(chunks) if chunks else None

    def _analyse(self, forms: Sequence[str]) -> Candidates:
        """A form has the readings of one spelling, or of two if it may lack its diacritics."""
        pack, lexicon = self.pack, self.pack.lexicon
        words, owners, spellings = respell(pack, Words.of(forms, self._fold, pack.marks))
        lexemes, clues = propose_lexemes(lexicon, words)
        readings = read_forms(lexicon, words, lexemes, pack.ranker.odds(clues))
        candidates = context.candidate_attributes(lexicon, words, readings)
        attributes = context.form_attributes(lexicon, words, readings, candidates)
        head_starts = context.head_starts(candidates)
        priors = pack.disambiguator.priors(readings.offsets, attributes, candidates, head_starts)
        best = np.maximum.reduceat(priors, readings.offsets[:-1]).repeat(np.diff(readings.offsets))
        kept = (priors >= best - _REACH).nonzero()[0]
        readings = readings.take(kept)
        lemmas = spell_lemmas(lexicon.affixes, words, readings.lexemes, self._fold)
        rows, counts = readings.rows, np.diff(readings.offsets)
        columns = {
            "lemma": lemmas[rows],
            "upos": lexicon.tagset.strings[0][readings.tags],
            "feats": lexicon.tagset.strings[1][readings.tags],
            "stem": spell_stems(lexicon, lemmas, readings.lexemes.classes)[rows],
            "source": _SOURCES[readings.lexemes.known[rows]],
            "_tag": readings.tags.astype(np.int32),
            "_lexeme": candidates[kept, context.OF_LEXEME],
            "_prior": priors[kept],
            "_form": attributes.repeat(counts, axis=0),
            "_spelling": spellings.repeat(counts),
        }
        sizes = np.bincount(owners, counts, len(forms)).astype(np.int32)
        return Candidates(offsets_of(sizes), Analyses(columns))

    @hookimpl
    def disambiguate(self, tokens: Documents, candidates: Candidates) -> Ints | None:
        if not len(tokens.forms):
            return None
        offsets, ids = choose_spellings(tokens, candidates)
        pack, readings = self.pack, candidates.analyses
        attributes = context.tag_attributes(pack.lexicon, readings["_tag"])
        attributes[:, context.OF_LEXEME] = readings["_lexeme"]
        forms = readings.take(np.minimum(offsets[:-1], len(readings) - 1))["_form"]
        return pack.disambiguator.decode(
            Lattice(tokens.sentence_offsets, ids, offsets, forms, attributes),
            priors=readings["_prior"],
            beam=3,
            width=27,
        )
