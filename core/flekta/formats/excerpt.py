"""The part of a file's stored analyses that a command needs."""

from __future__ import annotations

from dataclasses import dataclass

from flekta.text.documents import Depth
from flekta.text.identity import Identity


@dataclass(frozen=True)
class Excerpt:
    """A reader may leave out the rest of this analyser's work, but gives every document's text."""

    identity: Identity
    layers: tuple[str, ...]  # Of `lemma`, `upos`, `feats` and `chunk`.
    # In RE2's syntax. Only the sentences in which it finds some form or lemma are needed.
    pattern: str | None = None
    jobs: int | None = None

    @property
    def depth(self) -> Depth:
        if "chunk" in self.layers:
            return Depth.CHUNKS
        return Depth.LEMMAS if self.layers == ("lemma",) else Depth.ANALYSES
