"""The model and its file."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from flekta.plugin import Archive, Array, Ints, Lattice, Perceptron, read_archive, write_archive
from flekta_turkish import DATA
from flekta_turkish.morphology.context import FEATURES
from flekta_turkish.morphology.lexicon import Automaton, Headwords, RootLexicon

SHIPPED = DATA / "builtin.model"
_KIND, _FORMAT = "Turkish analyser model", 2
_REACH, _WIDTH = 110, 45  # See `Perceptron.decode`.
# These ascend, and are stored as differences, which compress to a fraction.
_ASCENDING = ("nodes", "text_offsets", "entry_offsets")


@dataclass(frozen=True, eq=False)
class TurkishModel:
    lexicon: RootLexicon
    perceptron: Perceptron

    def choose(
        self, lattice: Lattice, priors: Ints | None = None, lemmas: Ints | None = None
    ) -> Ints:
        """Each token's row of the lattice."""
        return self.perceptron.decode(
            lattice, priors=priors, lemmas=lemmas, width=_WIDTH, reach=_REACH
        )

    def save(self, path: Path, manifest: Mapping[str, object]) -> None:
        lexicon = self.lexicon
        arrays: dict[str, Array] = {
            **lexicon.automaton._asdict(),
            **lexicon.headwords._asdict(),
            "roots": lexicon.roots,
            "groups": lexicon.groups,
            "group_tags": np.frombuffer("\n".join(lexicon.group_tags).encode(), np.uint8),
            "weights": self.perceptron.weights,
        }
        for name in _ASCENDING:
            differences = np.diff(arrays[name], axis=0, prepend=0)
            arrays[name] = differences.astype(np.min_scalar_type(differences.max()))
        write_archive(path, _KIND, _FORMAT, Archive(manifest, arrays))

    @staticmethod
    def load(path: Path | None = None) -> TurkishModel:
        arrays = dict(read_archive(path or SHIPPED, _KIND, _FORMAT).arrays)
        for name in _ASCENDING:
            arrays[name] = arrays[name].cumsum(axis=0, dtype=np.int32)
        lexicon = RootLexicon(
            Automaton(*(arrays[name] for name in Automaton._fields)),
            arrays["roots"],
            arrays["groups"],
            arrays["group_tags"].tobytes().decode().split("\n"),
            Headwords(*(arrays[name] for name in Headwords._fields)),
        )
        return TurkishModel(lexicon, Perceptron(FEATURES, arrays["weights"]))
