"""The words that could be a reading's headword: `hız`, `hızlan` and `hızlandır`."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from flekta_turkish.building.headwords.derivations import (
    LEXICAL,
    Derivation,
    Word,
    find_derivations,
)
from flekta_turkish.building.lexicon.stems import Root
from flekta_turkish.morphology.alphabet import plain
from flekta_turkish.morphology.lexicon import FIRST_LISTED, Lexicon


class Ladders:
    def __init__(self, lexicon: Lexicon, roots: Sequence[Root], words: Collection[Word]) -> None:
        self._roots = roots
        self.derived: dict[int, Derivation] = {}  # By key.
        self.origins: dict[Word, Derivation] = {}  # From the commonest root.
        found = find_derivations(lexicon, {*words, *map(self.root_word, self.root_numbers)})
        for derivation in sorted(found, key=lambda found: self.root(found.root).count):
            if derivation.steps[-1] in LEXICAL:
                self.derived[derivation.keys[-1]] = self.origins[derivation.word] = derivation

    @property
    def root_numbers(self) -> range:
        return range(FIRST_LISTED, FIRST_LISTED + len(self._roots))

    def root(self, number: int) -> Root:
        return self._roots[number - FIRST_LISTED]

    def root_word(self, number: int) -> Word:
        root = self.root(number)
        return plain(root.headword or root.spelling), root.pos == "Verb"

    def of(self, root: int, keys: Sequence[int]) -> list[Word]:
        """From the shortest up. A root may itself be derived: `bulun` rests on `bul`."""
        word = self.root_word(root)
        origin = self.origins.get(word) if self.root(root).pos != "Name" else None
        is_shorter = origin and len(self.root_word(origin.root)[0]) < len(word[0])
        below = self.of(origin.root, origin.keys[:-1]) if origin and is_shorter else []
        return [*below, word, *(self.derived[key].word for key in keys if key in self.derived)]
