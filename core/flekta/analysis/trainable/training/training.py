"""Training a pack.

Each part of the treebank is read with a lexicon made from the other parts. So the ranker and the
disambiguator meet unknown words about as often as they will in use, and learn what to trust.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from flekta.analysis.perceptron import Lattice, Perceptron
from flekta.analysis.trainable import context
from flekta.analysis.trainable.candidates import clues
from flekta.analysis.trainable.candidates.lexemes import Lexemes, propose_lexemes
from flekta.analysis.trainable.candidates.ranker import Ranker
from flekta.analysis.trainable.candidates.readings import LEXEME, READING_TAG, rank_readings
from flekta.analysis.trainable.candidates.spellings import FIRST_SPELLING, respell
from flekta.analysis.trainable.lexicon import tagset
from flekta.analysis.trainable.lexicon.edits import casing_of
from flekta.analysis.trainable.lexicon.lexicon import PackLexicon
from flekta.analysis.trainable.pack import USUAL_REACH, Pack
from flekta.analysis.trainable.training import ranker_learning
from flekta.analysis.trainable.training.corpus import (
    NO_ENTRY,
    HeldOutPart,
    Sentence,
    TrainingCorpus,
)
from flekta.analysis.trainable.training.edit_learning import NO_EDIT
from flekta.analysis.trainable.training.examples import Rows, gather_examples
from flekta.analysis.trainable.training.features import FEATURES, MARGINS
from flekta.analysis.trainable.training.full_stops import with_stops_cut_off
from flekta.analysis.trainable.training.initials import with_initials
from flekta.analysis.trainable.training.lexicon_learning import LexiconLearner
from flekta.analysis.trainable.training.spelling_learning import learn_spellings
from flekta.arrays.ragged import Array, Ints, offsets_of, owners, select_runs
from flekta.errors import FlektaError
from flekta.text.analyses import Analysis
from flekta.text.spelling import lower

_PARTS = 8
# The perceptron is averaged over several runs, as far as the tokens of all runs stay within this.
_MOST_RUNS, _MOST_TOKENS = 6, 2_000_000
# The perceptron has so many weights for each token, up to half a megabyte; or a whole one, for a
# treebank of so many tokens.
_WEIGHTS_PER_TOKEN, _MOST_WEIGHT_BITS, _LARGE_TREEBANK = 16, 18, 100_000
# A large treebank teaches context to overturn more, as where the article `az` is a pronoun.
_LARGE_REACH = 1280
_NO_GOLD = -1


@dataclass(frozen=True, eq=False)
class _Fold:
    part: HeldOutPart
    lexicon: PackLexicon  # Learnt without the part.


@dataclass(frozen=True, eq=False)
class _Sentences:
    """What the disambiguator learns from."""

    lattice: Lattice
    head_starts: Ints  # Per candidate.
    gold: Array  # Per token: the candidate that is nearest to the treebank's analysis.


def train_pack(
    language: str,
    sentences: Sequence[Sentence],
    *,
    listed: Mapping[tuple[str, Analysis], int] | None = None,
    evidence: tuple[Sequence[str], Sequence[str]] = ((), ()),
    frequencies: Mapping[str, float] | None = None,
    fold: Callable[[str], str] = lower,
    credits: Sequence[str] = (),
    most_spellings: int = 470_000,
) -> Pack:
    """Train an analyser of lemmas, UPOS and features. The same input gives the same pack.

    Parameters
    ----------
    language : str
        The language's code.
    sentences : sequence of sequences of (str, Analysis)
        Each sentence's forms with their analyses. A token without a lemma is only context.
    listed : mapping of (str, Analysis) to int, optional
        Tagged forms from outside the treebank, in its conventions, with their counts.
    evidence : pair of sequences of str, optional
        The forms of a dictionary and their lemmas, whose conventions may differ.
    frequencies : mapping of str to float, optional
        How frequent words are in a large corpus, in any unit. They give lost diacritics back,
        and support the lemmas of unknown words.
    fold : callable, optional
        The language's case folding.
    credits : sequence of str, optional
        The sources and their licences, which the pack keeps.
    most_spellings : int, optional
        The pack keeps the diacritics and frequencies of so many words, the commonest of all
        sources, at about five bytes each. Lower it for a smaller pack.

    Returns
    -------
    Pack
        Its method `save(path)` writes the file that `pack_backend` or `trained:FILE` reads.

    Examples
    --------
    >>> from pathlib import Path
    >>> from flekta.plugin import Analysis, train_pack
    >>> sentences = [
    ...     [(stem + "y", Analysis(stem + "a", "NOUN")), ("spí", Analysis("spát", "VERB"))]
    ...     for stem in ("kočk", "koz", "ryb", "sov", "žáb", "včel")
    ... ]
    >>> train_pack("cs", sentences).save(Path("toy.pack"))
    >>> [token.lemma for token in flekta.load("cs", "trained:toy.pack").analyze(["vrány spí"])[0]]
    ['vrána', 'spát']
    """
    if not any(analysis.lemma for sentence in sentences for _, analysis in sentence):
        raise FlektaError("Training needs sentences in which some words have a lemma.")
    corpus = TrainingCorpus.of(with_initials(with_stops_cut_off(sentences)), fold)
    examples = gather_examples(corpus.entries, corpus.counts, listed or {}, evidence, fold)
    seen = examples.seen
    words = seen.take(seen.edits != NO_EDIT).joined(examples.outside)
    spellings = learn_spellings(words, frequencies or {}, fold, most_spellings)
    learner = LexiconLearner(examples, spellings)
    del words
    folds = [
        _Fold(part, learner.learn_without(part.counts, number))
        for number, part in enumerate(corpus.parts(_PARTS))
    ]
    ranker = _train_ranker(folds, seen)
    lattice = _joined([_read(held, seen, ranker) for held in folds])
    disambiguator = _train_disambiguator(lattice)
    listed_forms = len(np.unique(examples.outside.form_keys))
    ranker = ranker_learning.with_penalties(ranker, len(frequencies or ()), listed_forms)
    return Pack(
        language,
        learner.learn_whole(ranker),
        examples.tags,
        corpus.marks,
        ranker_learning.TEMPLATES,
        ranker,
        disambiguator,
        _LARGE_REACH if len(lattice.gold) >= _LARGE_TREEBANK else USUAL_REACH,
        tuple(credits),
    )


def _train_ranker(folds: Sequence[_Fold], seen: Rows) -> Ranker:
    parts = [_ranker_examples(held, seen) for held in folds]
    sizes, rows, counts = map(np.concatenate, zip(*parts, strict=True))
    lexemes = Lexemes(offsets_of(sizes).astype(np.int64), rows)
    return ranker_learning.learn_ranker(lexemes, counts)


def _ranker_examples(held: _Fold, seen: Rows) -> tuple[Array, Array, Array]:
    """For the spellings that teach something: their sizes, lexemes, and how often each is right."""
    part, lexicon = held.part, held.lexicon
    spellings = respell(lexicon, part.words)
    lexemes = propose_lexemes(lexicon, spellings)
    is_example = (part.entries != NO_ENTRY) & ~part.is_stripped
    variants = spellings.variant_offsets[part.form_ids[is_example]]
    runs, options = select_runs(lexemes.offsets, spellings.variants[variants, FIRST_SPELLING])
    gold = part.entries[is_example][owners(runs)]

    # A new lemma's class may be missing among the guesses; its nearest kin then stands in.
    gold_upos = lexicon.classes[seen.classes[gold], tagset.CLASS_UPOS]
    has_upos = lexemes.rows[options, clues.UPOS] == gold_upos
    has_class = lexemes.rows[options, clues.CLASS] == seen.classes[gold]
    merits = _has_lemma(lexemes, options, seen, gold) * (1 + 2 * has_upos + has_class)
    best = _best_options(runs, options, merits)
    counts = np.bincount(best[best != _NO_GOLD], minlength=len(lexemes.rows))

    sizes = np.diff(lexemes.offsets)
    teaches = (sizes > 1) & (np.bincount(owners(lexemes.offsets), counts, len(sizes)) > 0)
    kept = teaches.repeat(sizes)
    return sizes[teaches], lexemes.rows[kept], counts[kept]


def _read(held: _Fold, seen: Rows, ranker: Ranker) -> _Sentences:
    part, lexicon = held.part, held.lexicon
    spellings = respell(lexicon, part.words)
    lexemes = propose_lexemes(lexicon, spellings)
    readings = rank_readings(lexicon, ranker, spellings, lexemes)
    forms, candidates, head_starts = context.describe(lexicon, spellings, lexemes, readings)
    first, end = (spellings.variant_offsets[part.form_ids + step] for step in (0, 1))
    variants = np.where(part.is_stripped, end - 1, first)

    runs, options = select_runs(readings.offsets, variants)
    gold = part.entries[owners(runs)]
    same = lexicon.traits[readings.rows[options, READING_TAG]] == lexicon.traits[seen.tags[gold]]
    merits = 3 * _has_lemma(lexemes, readings.rows[options, LEXEME], seen, gold)
    merits += 2 * same[:, tagset.UPOS] + 2 * same[:, tagset.ROLE]
    merits += 1 * same[:, tagset.AGREEMENT] + 1 * same[:, tagset.WHOLE_TAG]
    lattice = Lattice(part.sentence_offsets, variants, readings.offsets, forms, candidates)
    return _Sentences(
        lattice, head_starts, _best_options(runs, options, merits * (gold != NO_ENTRY))
    )


def _has_lemma(lexemes: Lexemes, rows: Array, seen: Rows, entries: Array) -> Array:
    """Whether each of these lexemes has the lemma of its entry, in the same letter case."""
    same_letters = lexemes.rows[rows, clues.LEMMA_KEY] == seen.lemma_keys[entries].astype(np.int32)
    has_lemma: Array = same_letters & (
        lexemes.rows[rows, clues.CASING] == casing_of(seen.edits[entries])
    )
    return has_lemma


def _best_options(runs: Array, options: Array, merits: Array) -> Array:
    """The first option of the greatest merit in each run, or `_NO_GOLD` if none has any."""
    order = np.lexsort((-merits, owners(runs)))
    best = np.full(len(runs) - 1, _NO_GOLD)
    is_filled = np.diff(runs) > 0
    places = order[runs[:-1][is_filled]]
    best[is_filled] = np.where(merits[places] > 0, options[places], _NO_GOLD)
    return best


def _joined(parts: Sequence[_Sentences]) -> _Sentences:
    lattices = [part.lattice for part in parts]
    form_ids, gold = [], []
    forms_before = candidates_before = 0
    for part in parts:
        form_ids.append(part.lattice.form_ids + forms_before)
        gold.append(np.where(part.gold == _NO_GOLD, _NO_GOLD, part.gold + candidates_before))
        forms_before += len(part.lattice.forms)
        candidates_before += len(part.lattice.candidates)
    lattice = Lattice(
        offsets_of(np.concatenate([np.diff(lattice.sentence_offsets) for lattice in lattices])),
        np.concatenate(form_ids),
        offsets_of(np.concatenate([np.diff(lattice.offsets) for lattice in lattices])),
        np.concatenate([lattice.forms for lattice in lattices]),
        np.concatenate([lattice.candidates for lattice in lattices]),
    )
    head_starts = np.concatenate([part.head_starts for part in parts])
    return _Sentences(lattice, head_starts, np.concatenate(gold))


def _train_disambiguator(sentences: _Sentences) -> Perceptron:
    """No reading is out of reach here. One that could never win would gain weight without end."""
    token_count = len(sentences.gold)
    most_bits = _MOST_WEIGHT_BITS + (token_count >= _LARGE_TREEBANK)
    return Perceptron.train(
        FEATURES,
        sentences.lattice,
        sentences.gold,
        MARGINS,
        head_starts=sentences.head_starts,
        epochs=4,
        runs=max(1, min(_MOST_TOKENS // token_count, _MOST_RUNS)),
        bits=min((_WEIGHTS_PER_TOKEN * token_count).bit_length(), most_bits),
        beam=3,
        width=50,
    )
