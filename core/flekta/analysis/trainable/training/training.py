"""Training a pack.

Each part of the treebank is read with a lexicon made from the other parts. So the ranker and the
disambiguator meet unknown words about as often as they will in use, and learn what to trust.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from flekta.analysis.perceptron import Lattice, Perceptron
from flekta.analysis.trainable import context
from flekta.analysis.trainable.candidates.accents import learn_accents
from flekta.analysis.trainable.candidates.lexeme_proposals import Lexemes, propose_lexemes
from flekta.analysis.trainable.candidates.ranker import Ranker
from flekta.analysis.trainable.candidates.readings import read_forms
from flekta.analysis.trainable.lexicon.edits import EDIT_BITS
from flekta.analysis.trainable.lexicon.lexicon import Lexicon
from flekta.analysis.trainable.lexicon.tagset import TRAITS
from flekta.analysis.trainable.pack import Pack
from flekta.analysis.trainable.training.corpus import Corpus, Part, Sentence
from flekta.analysis.trainable.training.examples import Entry, Rows, gather_examples
from flekta.analysis.trainable.training.lexicon_learning import LexiconLearner
from flekta.arrays.ragged import Array, offsets_of, owners, select_runs
from flekta.text.spelling import lower

_PARTS = 8
_RUNS = 6
_UPOS, _ROLE, _AGREEMENT = map(TRAITS.index, ("upos", "role", "agreement"))


@dataclass(frozen=True, eq=False)
class _Round:
    part: Part
    lexicon: Lexicon
    lexemes: Lexemes
    clues: Mapping[str, Array]


def train_pack(
    language: str,
    sentences: Sequence[Sentence],
    *,
    listed: Mapping[Entry, int] | None = None,
    evidence: tuple[Sequence[str], Sequence[str]] = ((), ()),
    fold: Callable[[str], str] = lower,
    credits: Sequence[str] = (),
) -> Pack:
    """Learn from sentences of (form, analysis) pairs; a token without a lemma is only context.

    `listed` counts tagged forms from outside the treebank, in its conventions. `evidence` holds
    forms and their lemmas, whose conventions may differ. The same input gives the same pack.
    """
    corpus = Corpus.of(sentences, fold)
    entries = {(fold(form), analysis): count for (form, analysis), count in (listed or {}).items()}
    examples = gather_examples(corpus.entries, entries, evidence, fold)
    learner, rows = LexiconLearner(examples), examples.rows
    rounds = []
    for part in corpus.parts(_PARTS):
        lexicon = learner.learn(corpus.counts - part.counts, whole=False)
        rounds.append(_Round(part, lexicon, *propose_lexemes(lexicon, part.words)))
    ranker = _train_ranker(rounds, rows)
    counts = np.concatenate([corpus.counts, rows.counts[len(corpus.counts) :]])
    return Pack(
        language,
        learner.learn(corpus.counts, whole=True),
        corpus.marks,
        learn_accents(replace(rows, counts=counts)),
        ranker,
        _train_disambiguator(rounds, rows, ranker),
        tuple(credits),
    )


def _train_ranker(rounds: Sequence[_Round], rows: Rows) -> Ranker:
    forms, counts = [], []
    for number, held in enumerate(rounds):
        part, lexemes = held.part, held.lexemes
        offsets = offsets_of(np.bincount(lexemes.forms, minlength=len(part.words)))
        runs, options = select_runs(offsets, part.form_ids)
        gold = part.entries[owners(runs)]
        right = (gold >= 0) & (lexemes.edits[options] == rows.edits[gold])
        # A new lemma's class may be missing among the guesses; its nearest kin then stands in.
        upos = held.lexicon.tagset.classes[:, 0]
        merit = 1 + 2 * (upos[lexemes.classes[options]] == upos[rows.classes[gold]])
        merit = right * (merit + (lexemes.classes[options] == rows.classes[gold]))
        best = _best(runs, merit)
        counts.append(np.bincount(options[best[best >= 0]], minlength=len(lexemes.forms)))
        forms.append(lexemes.forms + (number << EDIT_BITS))
    clues = {name: np.concatenate([r.clues[name] for r in rounds]) for name in rounds[0].clues}
    return Ranker.train(np.concatenate(forms), clues, np.concatenate(counts))


def _train_disambiguator(rounds: Sequence[_Round], rows: Rows, ranker: Ranker) -> Perceptron:
    pieces, forms_before, candidates_before = [], 0, 0
    for held in rounds:
        lattice, gold = _lattice(held, rows, ranker)
        pieces.append(
            (
                np.diff(lattice.sentence_offsets),
                lattice.form_ids + forms_before,
                np.diff(lattice.offsets),
                lattice.forms,
                lattice.candidates,
                np.where(gold < 0, -1, gold + candidates_before),
            )
        )
        forms_before += len(lattice.forms)
        candidates_before += len(lattice.candidates)
    sizes, ids, counts, forms, candidates, gold = map(np.concatenate, zip(*pieces, strict=True))
    return Perceptron.train(
        context.FEATURES,
        Lattice(offsets_of(sizes), ids, offsets_of(counts), forms, candidates),
        gold,
        context.MARGINS,
        head_starts=context.head_starts(candidates),
        epochs=3,
        runs=_RUNS,
        beam=3,
        width=50,
        reach=80,
    )


def _lattice(held: _Round, rows: Rows, ranker: Ranker) -> tuple[Lattice, Array]:
    """Also gives each token's candidate that is nearest to the treebank's analysis."""
    part, lexicon = held.part, held.lexicon
    readings = read_forms(lexicon, part.words, held.lexemes, ranker.odds(held.clues))
    candidates = context.candidate_attributes(lexicon, part.words, readings)
    forms = context.form_attributes(lexicon, part.words, readings, candidates)
    runs, options = select_runs(readings.offsets, part.form_ids)
    gold = part.entries[owners(runs)]
    same = lexicon.tagset.traits[readings.tags[options]] == lexicon.tagset.traits[rows.tags[gold]]
    lemma = readings.lexemes.edits[readings.rows[options]] == rows.edits[gold]
    merit = 3 * lemma + 2 * same[:, _UPOS] + 2 * same[:, _ROLE] + same[:, _AGREEMENT] + same[:, 0]
    best = _best(runs, merit * (gold >= 0))
    lattice = Lattice(part.sentence_offsets, part.form_ids, readings.offsets, forms, candidates)
    return lattice, np.where(best < 0, -1, options[best])


def _best(runs: Array, merits: Array) -> Array:
    """The first place of the greatest merit in each run, or -1 if nothing has any."""
    order = np.lexsort((-merits, owners(runs)))[runs[:-1]]
    return np.where(merits[order] > 0, order, -1)
