"""The chunker engine. Grammars are in NLTK's notation; see docs/guide/chunks.md."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from flekta.text.documents import Chunks, Documents

if TYPE_CHECKING:
    from flekta.analysis.chunking.chunker import Chunker


class GrammarFile:
    """A language's grammar, which is read only when chunks are first asked for."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def chunk(self, tokens: Documents) -> Chunks:
        return self._chunker.chunk(tokens)

    @cached_property
    def _chunker(self) -> Chunker:
        from flekta.analysis.chunking.chunker import Chunker
        from flekta.analysis.chunking.grammar import parse_grammar
        from flekta.text.decoding import read_text

        text = read_text(self._path, encoding="utf-8")
        return Chunker(parse_grammar(text, str(self._path)))
