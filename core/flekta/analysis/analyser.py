"""The analyser: one language and one back end, from texts to chunks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from flekta.analysis.chain import Chain
from flekta.analysis.chunking import GrammarFile
from flekta.analysis.declarations import Backend, Language, Steps
from flekta.analysis.dictionary import UserDictionary
from flekta.analysis.fallback import PrefixFallback
from flekta.runtime.limits import check_tokens
from flekta.runtime.parallel import ordered_map
from flekta.text.analyses import Analyses
from flekta.text.batch import Batch, checked_texts
from flekta.text.documents import Depth, Documents
from flekta.text.identity import Identity
from flekta.text.tokeniser.tokeniser import Tokeniser


class Analyser:
    """Made by `flekta.load`. Safe to share among threads."""

    def __init__(
        self,
        language: Language,
        backend: Backend,
        steps: Steps,
        dictionary: UserDictionary | None = None,
        model: str | None = None,
    ) -> None:
        self.language = language
        self.backend = backend
        self.model = model  # What followed the colon of `NAME:MODEL`.
        self.dictionary = dictionary
        self.gives_tags = backend.gives_tags and steps.gives_tags
        self.identity = Identity(
            language.code,
            backend.name,
            backend.version,
            steps.model,
            dictionary.checksum if dictionary else "",
        )
        orthography = language.orthography
        plugins = [*steps.plugins, Tokeniser(orthography), PrefixFallback(orthography)]
        if language.grammar and self.gives_tags:
            plugins.append(GrammarFile(language.grammar))
        self._chain = Chain(plugins)

    def __repr__(self) -> str:
        return f"<Analyser {self.language.code} {self.backend.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        # Locks, caches and outside libraries' models do not pickle, so a copy is loaded afresh.
        from flekta.analysis.recipe import recipe_of, restore

        return restore, (recipe_of(self),)

    def analyze(
        self, texts: Iterable[str], depth: Depth = Depth.CHUNKS, candidates: bool = False
    ) -> Documents:
        """Analyse texts as one batch. For more than fits in memory, use `stream`."""
        return self.process(Batch(checked_texts(texts)), depth, candidates)

    def stream(
        self, batches: Iterable[Batch], depth: Depth = Depth.CHUNKS, jobs: int | None = None
    ) -> Iterator[Documents]:
        """Analyse batches, such as those of `flekta.read`, in order and on all cores."""
        return ordered_map(lambda batch: self.process(batch, depth), batches, jobs)

    def process(
        self, batch: Batch, depth: Depth = Depth.CHUNKS, candidates: bool = False
    ) -> Documents:
        """Stored analyses are used only if this very analyser made them."""
        documents = batch.stored
        if documents is None or documents.identity != self.identity or candidates:
            documents = self._chain.first_answer("tokenise", texts=batch.texts)
        return self._deepen(replace(documents, metadata=batch.metadata), depth, candidates)

    def complete(self, batch: Batch, candidates: bool = False) -> Documents:
        """Analyse in full. Unlike `process`, keep the tokens of a file that flekta did not make."""
        if batch.stored is not None and batch.stored.identity is None:
            given = replace(batch.stored, metadata=batch.metadata)
            return self.annotate(given, candidates=candidates)
        return self.process(batch, candidates=candidates)

    def annotate(
        self, documents: Documents, depth: Depth = Depth.CHUNKS, candidates: bool = False
    ) -> Documents:
        """Keep the given sentences and tokens, and analyse them afresh."""
        bare = replace(documents, analyses=None, analysis_ids=None, chunks=None, identity=None)
        return self._deepen(bare, depth, candidates)

    def _deepen(self, documents: Documents, depth: Depth, keep_candidates: bool) -> Documents:
        check_tokens(documents)
        # A back end that tags while it tokenises has still left the lemmas to be settled.
        settled = documents.analyses is not None and documents.identity is not None
        if not settled and (depth >= Depth.ANALYSES or documents.analyses is not None):
            documents = self._settle(documents, keep_candidates)
        if depth >= Depth.CHUNKS and documents.chunks is None:
            documents = replace(
                documents, chunks=self._chain.first_answer("chunk", tokens=documents)
            )
        return replace(documents, identity=self.identity)

    def _settle(self, documents: Documents, keep_candidates: bool) -> Documents:
        if documents.analyses is None:
            candidates = self._chain.candidates(documents.spellings)
            documents = self._chain.disambiguate(documents, candidates)
            if keep_candidates:
                public = replace(candidates, analyses=_with_stems(candidates.analyses.public()))
                documents = replace(documents, candidates=public)
        documents = self._chain.lemmatise(documents)
        if self.dictionary:
            documents = self.dictionary.apply(documents)
        return replace(documents, analyses=_with_stems(documents.analysed()[0]))


def _with_stems(analyses: Analyses) -> Analyses:
    stems = np.where(analyses["stem"].astype(np.bool_), analyses["stem"], analyses["lemma"])
    return Analyses({**analyses.columns, "stem": stems})
