"""The model and its file."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from flekta.plugin import (
    Archive,
    Array,
    Ints,
    Lattice,
    Perceptron,
    objects,
    read_archive,
    write_archive,
)
from flekta_turkish import DATA
from flekta_turkish.morphology.automaton import Automaton
from flekta_turkish.morphology.context import FEATURES
from flekta_turkish.morphology.headwords import ChainTable, Headwords
from flekta_turkish.morphology.lexicon import Lexicon

SHIPPED = DATA / "builtin.model"
_KIND, _FORMAT = "Turkish analyser model", 1
_REACH, _WIDTH = 70, 45  # See `Perceptron.decode`.


@dataclass(frozen=True, eq=False)
class Model:
    lexicon: Lexicon
    headwords: Headwords
    perceptron: Perceptron

    def choose(self, lattice: Lattice, priors: Ints | None = None) -> Ints:
        return self.perceptron.decode(lattice, priors=priors, width=_WIDTH, reach=_REACH)

    def save(self, path: Path, manifest: Mapping[str, object]) -> None:
        lexicon, lemmas, upos = self.lexicon, self.headwords.lemmas, self.headwords.upos
        arrays = {
            **lexicon.automaton._asdict(),
            "head_nodes": lexicon.head_nodes,
            "groups": _joined(lexicon.groups),
            "spellings": _joined(lexicon.spellings),
            "coining": lexicon.coining,
            "evidence": lexicon.evidence,
            "lemma_keys": lemmas.keys,
            "lemmas": _joined(lemmas.values),
            "upos_keys": upos.keys,
            "upos": _joined(upos.values),
            "weights": self.perceptron.weights,
        }
        write_archive(path, _KIND, _FORMAT, Archive(manifest, arrays))

    @staticmethod
    def load(path: Path = SHIPPED) -> Model:
        arrays = read_archive(path, _KIND, _FORMAT).arrays
        lexicon = Lexicon(
            Automaton(*map(arrays.__getitem__, Automaton._fields)),
            arrays["head_nodes"],
            _split(arrays["groups"]),
            _split(arrays["spellings"]),
            arrays["coining"],
            arrays["evidence"],
        )
        headwords = Headwords(
            ChainTable(arrays["lemma_keys"], _split(arrays["lemmas"])),
            ChainTable(arrays["upos_keys"], _split(arrays["upos"])),
        )
        return Model(lexicon, headwords, Perceptron(FEATURES, arrays["weights"]))


def _joined(strings: Array) -> Array:
    return np.frombuffer("\n".join(strings.tolist()).encode(), np.uint8)


def _split(joined: Array) -> Array:
    return objects(joined.tobytes().decode().split("\n"))
