"""From dictionaries and annotated sentences to the whole model."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from operator import attrgetter

import numpy as np

from flekta.plugin import Perceptron, lengths
from flekta_turkish.building.examples import GoldLattice, examples_of
from flekta_turkish.building.given import given_examples, without_slips
from flekta_turkish.building.headwords import list_headwords
from flekta_turkish.building.lexicon.coinage import Entries, headword_tables
from flekta_turkish.building.lexicon.compiler import compile_lexicon, root_table, spellings_of
from flekta_turkish.building.lexicon.endings import Endings
from flekta_turkish.building.lexicon.roots import as_attested_by
from flekta_turkish.building.lexicon.selection import select_roots
from flekta_turkish.building.lexicon.stems import Root
from flekta_turkish.building.lexicon.usage import with_usage
from flekta_turkish.building.sources.corpora import TRMOR, GoldSentence, with_names_marked
from flekta_turkish.building.sources.lookalikes import Lookalikes
from flekta_turkish.building.sources.retyping import with_retypings
from flekta_turkish.building.upos import with_upos_exceptions
from flekta_turkish.morphology.context import FEATURES
from flekta_turkish.morphology.lexicon import ROOT_USAGE, RootLexicon
from flekta_turkish.morphology.model import TurkishModel

_FOLDS = 4
_RUN = 50  # Neighbouring sentences share their rare words, so they share a fold.
_REACH, _WIDTH = 130, 120
MARGINS = {"tags": 25, "root": 25, "named": 10}


@dataclass(frozen=True)
class Sources:
    """What the model learns from."""

    dictionary: Sequence[Root]
    frequencies: Mapping[str, float]
    sentences: Sequence[GoldSentence]  # Those of one corpus stand together.


@dataclass(frozen=True)
class Morphology:
    """A lexicon, and the lists that it was compiled from."""

    lexicon: RootLexicon
    roots: Sequence[Root]
    entries: Entries

    def with_entries(self, entries: Entries) -> Morphology:
        headwords = headword_tables(spellings_of(self.roots), entries)
        return Morphology(replace(self.lexicon, headwords=headwords), self.roots, entries)


def train(sources: Sources) -> TurkishModel:
    morphology = build_morphology(sources)
    perceptron = train_perceptron(held_out_examples(sources, morphology))
    return finish_model(sources, morphology, perceptron)


def build_morphology(sources: Sources) -> Morphology:
    endings = Endings()
    roots = select_roots(sources.dictionary, sources.sentences, sources.frequencies, endings)
    analyses = [
        token.analyses[0] for s in sources.sentences for token in s.tokens if token.analyses
    ]
    lexicon = with_usage(compile_lexicon(roots, endings), sources.frequencies, analyses)
    entries = list_headwords(lexicon, roots, sources.dictionary, sources.frequencies)
    return Morphology(lexicon, roots, {}).with_entries(entries)


def held_out_examples(sources: Sources, morphology: Morphology) -> GoldLattice:
    """Each sentence as read by a lexicon that has not seen it, unknown roots and all."""
    lookalikes = Lookalikes(morphology.lexicon, morphology.roots, sources.frequencies)
    sentences = without_slips(morphology.lexicon, sources.sentences)
    parts = []
    for fold in range(_FOLDS):
        own, others = split_fold(sentences, fold)
        tokens = [token for sentence in others for token in sentence.tokens]
        roots = root_table(as_attested_by(morphology.roots, tokens))
        roots[:, ROOT_USAGE] = morphology.lexicon.roots[:, ROOT_USAGE]
        lexicon = replace(morphology.lexicon, roots=roots)
        taught = [
            with_names_marked(lookalikes.without_doubtful(sentence), lookalikes.persons)
            for sentence in own
        ]
        taught += lookalikes.sentences(own)
        for _, corpus in groupby(taught, attrgetter("corpus")):
            parts.append(examples_of(lexicon, list(with_retypings(list(corpus)))))
        parts.append(given_examples(lexicon, [s for s in own if s.corpus == TRMOR]))
    return GoldLattice.concatenate(parts)


def split_fold(
    sentences: Sequence[GoldSentence], fold: int
) -> tuple[list[GoldSentence], list[GoldSentence]]:
    """The sentences of one fold, and all the others."""
    own: list[GoldSentence] = []
    others: list[GoldSentence] = []
    for number, sentence in enumerate(sentences):
        (own if number // _RUN % _FOLDS == fold else others).append(sentence)
    return own, others


def train_perceptron(examples: GoldLattice, epochs: int = 6, runs: int = 2) -> Perceptron:
    """A treebank's lemma may fit several readings. A first model chooses among them."""
    sole = np.array([rows[0] if len(rows) == 1 else -1 for rows in examples.right], np.int32)
    learn = partial(Perceptron.train, FEATURES, examples.lattice, reach=_REACH, width=_WIDTH)
    first = learn(sole, MARGINS, epochs=2)
    restricted, rows = examples.restricted()
    gold = np.where(lengths(examples.right), rows[first.decode(restricted)], -1)
    return learn(gold, MARGINS, epochs=epochs, runs=runs)


def finish_model(sources: Sources, morphology: Morphology, perceptron: Perceptron) -> TurkishModel:
    draft = TurkishModel(morphology.lexicon, perceptron)
    entries = with_upos_exceptions(morphology.entries, draft, sources.sentences)
    return TurkishModel(morphology.with_entries(entries).lexicon, perceptron)
