"""The analyser: one language and one back end, from texts to chunks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import overload

from flekta.analysis.chain import Chain
from flekta.analysis.chunking import GrammarFile
from flekta.analysis.declarations import Backend, Language, Steps
from flekta.analysis.dictionary import UserDictionary
from flekta.analysis.readings import ReadingTable
from flekta.analysis.revision import fall_back_on_prefixes
from flekta.arrays.cache import Generations
from flekta.arrays.ragged import Ints
from flekta.runtime import limits
from flekta.runtime.kernels import compiling_at_once, with_fixed_types
from flekta.runtime.parallel import ordered_map
from flekta.text.analyses import Candidates
from flekta.text.batch import Batch, batches_of, checked_texts
from flekta.text.documents import Depth, Documents, in_originals, updated
from flekta.text.given_tokens import Tokenised, documents_of_tokens, is_tokenised
from flekta.text.identity import Identity
from flekta.text.markup import PlainTexts, may_have_markup
from flekta.text.tokeniser.sentences import PUNCTUATION
from flekta.text.tokeniser.tokeniser import Tokeniser

_LARGE_BATCH_CHARACTERS = 100_000
_SAMPLE_CHARACTERS = 100  # Enough words to reach every kernel.


class Analyser:
    """Finds the tokens, lemmas, tags and chunks of texts in one language.

    `flekta.load` makes it. It remembers the forms that it has met, within a fixed amount of
    memory, so keep one for as long as you can. It is safe to share among threads.

    Attributes
    ----------
    language : Language
    backend : Backend
    gives_tags : bool
        Whether tokens get a part of speech, without which there are no chunks.

    Examples
    --------
    >>> analyser = flekta.load("tr")
    >>> analyser.lemmatise("Kediler geldi.")
    ['kedi', 'gel']
    """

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
        self._chain = Chain(steps.plugins)
        self._tokeniser = Tokeniser(language.orthography)
        self._own_tokens = with_fixed_types(self._tokeniser.tokenise)
        self._compiled_depths: set[Depth] = set()
        self._tables = Generations(ReadingTable)
        grammar = language.grammar if self.gives_tags else None
        self._grammar = None if grammar is None else GrammarFile(grammar)

    def __repr__(self) -> str:
        return f"<Analyser {self.language.code} {self.backend.name}>"

    @overload
    def lemmatise(self, texts: str) -> list[str]: ...  # type: ignore[overload-overlap]
    @overload
    def lemmatise(self, texts: Iterable[str]) -> list[list[str]]: ...
    def lemmatise(self, texts: str | Iterable[str]) -> list[str] | list[list[str]]:
        """The lemmas of a text, without punctuation. No tags or chunks are computed.

        Parameters
        ----------
        texts : str or iterable of str
            One text, or a list, an array or a data frame's column of any size. A missing value
            is an empty text.

        Returns
        -------
        list of str, or list of list of str
            The lemmas of the text, or a list of them for each text.

        Examples
        --------
        >>> analyser = flekta.load("cs")
        >>> analyser.lemmatise("Kočky spaly.")
        ['kočka', 'spát']
        >>> analyser.lemmatise(["Prší.", "Psi štěkali."])
        [['pršet'], ['pes', 'štěkat']]
        """
        if isinstance(texts, (str, bytes)) or not isinstance(texts, Iterable):
            tokens = self._tokenise(checked_texts([texts]), Depth.LEMMAS)
            return self._lemmas(self._analysed(tokens, Depth.LEMMAS, keep_candidates=False))[0]
        batches = self.stream(batches_of(checked_texts(texts)), Depth.LEMMAS)
        return [lemmas for documents in batches for lemmas in self._lemmas(documents)]

    def analyze(
        self,
        texts: Iterable[str] | Iterable[Tokenised] | Batch,
        depth: Depth = Depth.CHUNKS,
        candidates: bool = False,
    ) -> Documents:
        """Analyse texts as one batch. For more than fits in memory, use `stream`.

        Parameters
        ----------
        texts : iterable of str, or Batch
            A list, an array or a data frame's column, in which a missing value is an empty
            document; or a batch of `flekta.read`. Analyses that its file held are used again if
            this very analyser made them. In place of texts there may be ready-made tokens, which
            are kept: for each document a list of strings, or a list of such sentences.
        depth : Depth
            How far to go.
        candidates : bool
            Whether to keep every analysis of each form, as `Token.candidates`.

        Returns
        -------
        Documents

        Examples
        --------
        >>> documents = flekta.load("cs").analyze(["Kočky spaly."])
        >>> [(token.lemma, token.upos) for token in documents[0]]
        [('kočka', 'NOUN'), ('spát', 'VERB'), ('.', 'PUNCT')]
        >>> list(flekta.load("cs").analyze([["Kočky", "spaly"]]).layer("lemma"))
        ['kočka', 'spát']
        """
        if not isinstance(texts, Batch):
            items = list(texts) if isinstance(texts, Iterator) else texts
            if is_tokenised(items):
                return self._deepen(documents_of_tokens(items), depth, candidates)
            return self._deepen(self._tokenise(checked_texts(items), depth), depth, candidates)
        documents = texts.stored
        if documents is None or documents.identity != self.identity or candidates:
            documents = self._tokenise(texts.texts, depth)
        return self._deepen(updated(documents, metadata=texts.metadata), depth, candidates)

    def stream(
        self, batches: Iterable[Batch], depth: Depth = Depth.CHUNKS, jobs: int | None = None
    ) -> Iterator[Documents]:
        """Analyse batches in order, on all cores and in flat memory.

        Parameters
        ----------
        batches : iterable of Batch
            Such as those of `flekta.read`.
        depth : Depth
            How far to go.
        jobs : int, optional
            The number of threads; by default one per core.

        Yields
        ------
        Documents
            One for each batch.

        Examples
        --------
        >>> from pathlib import Path
        >>> _ = Path("note.txt").write_text("Kočky spaly.", encoding="utf-8")
        >>> for documents in flekta.load("cs").stream(flekta.read("note.txt", lang="cs")):
        ...     print(list(documents.layer("lemma")))
        ['kočka', 'spát', '.']
        """
        return ordered_map(lambda batch: self.analyze(batch, depth), batches, jobs)

    def annotate(
        self, documents: Documents, depth: Depth = Depth.CHUNKS, candidates: bool = False
    ) -> Documents:
        """Analyse tokens that are already cut, such as a treebank's or another library's.

        Parameters
        ----------
        documents : Documents
            Their sentences and tokens are kept, and any analyses are made afresh.
        depth : Depth
            How far to go.
        candidates : bool
            Whether to keep every analysis of each form.

        Returns
        -------
        Documents

        Examples
        --------
        >>> tokens = flekta.Documents.from_spans(["Kočky spaly"], [[[(0, 5), (6, 11)]]])
        >>> list(flekta.load("cs").annotate(tokens).layer("lemma"))
        ['kočka', 'spát']
        """
        return self._deepen(_without_analyses(documents), depth, candidates)

    def _tokenise(self, texts: Sequence[str], depth: Depth) -> Documents:
        if depth not in self._compiled_depths and sum(map(len, texts)) > _LARGE_BATCH_CHARACTERS:
            self._start_compiling(max(texts, key=len)[:_SAMPLE_CHARACTERS], depth)
        if any(map(may_have_markup, texts)) and (plain := PlainTexts(texts)).differ:
            return in_originals(self._cut(plain.texts, depth), plain, texts)
        return self._cut(texts, depth)

    def _start_compiling(self, sample: str, depth: Depth) -> None:
        """Ask for all of a large job's kernels now, so that they compile side by side."""
        self._compiled_depths.add(depth)
        if not self._chain.tokenises:
            with compiling_at_once(wait=False):
                self.analyze([sample], depth)

    def _cut(self, texts: Sequence[str], depth: Depth) -> Documents:
        tokens = self._chain.tokenise(texts)
        if tokens is not None:
            return tokens
        if depth is Depth.TOKENS:  # Every form that enters the analyser's table gets analysed.
            return self._own_tokens(texts)
        table = self._tables.with_room(sum(map(len, texts)))
        return self._own_tokens(texts, table.vocabulary)

    def _deepen(self, documents: Documents, depth: Depth, keep_candidates: bool) -> Documents:
        if documents.lemmas_only and depth > Depth.LEMMAS:
            documents = _without_analyses(documents)
        documents = self._analysed(documents, depth, keep_candidates)
        chunks = documents.chunks
        if depth is Depth.CHUNKS and chunks is None:
            chunks = self._chain.chunk(documents)
            if chunks is None and self._grammar:
                chunks = self._grammar.chunk(documents)
        return updated(documents, chunks=chunks, identity=self.identity)

    def _analysed(self, documents: Documents, depth: Depth, keep_candidates: bool) -> Documents:
        try:
            if max(map(len, documents.texts), default=0) > limits.TOKEN_CHARACTERS:
                limits.check_tokens(documents.compacted())
            if documents.analyses is None and depth > Depth.TOKENS:
                return self._settle_lemmas(self._choose(documents, depth, keep_candidates))
        except BaseException:
            self._tables.renew()  # Or the next text would meet the form that failed.
            raise
        if documents.analyses is not None and documents.identity is None:
            # The back end tagged while it tokenised.
            return self._settle_lemmas(updated(documents, analyses=documents.analyses.with_stems()))
        return documents

    def _choose(self, tokens: Documents, depth: Depth, keep_candidates: bool) -> Documents:
        """Give each token one of its form's readings."""
        if keep_candidates:
            tokens = tokens.compacted()
        table, form_ids = self._tables.current, tokens.forms.ids
        if tokens.forms.values is not table.vocabulary.forms:
            table, form_ids = self._enter(tokens)
        self._chain.morph_analyse(table, len(table.vocabulary.forms))
        lemmas_only = depth is Depth.LEMMAS and not self._chain.reads_tags and not keep_candidates
        documents = self._chain.disambiguate(tokens, table, form_ids, lemmas_only)
        if keep_candidates:
            found, _ = table.candidates(tokens, form_ids)
            return updated(documents, candidates=Candidates(found.offsets, found.analyses.public()))
        return documents

    def _enter(self, tokens: Documents) -> tuple[ReadingTable, Ints]:
        """Add forms that were cut elsewhere to the table. Gives each token's id there."""
        spellings = tokens.layer("spelling").compacted()
        table = self._tables.with_room(sum(map(len, spellings.values)))
        return table, table.vocabulary.forms.add(spellings.values).take(spellings.ids)

    def _lemmas(self, documents: Documents) -> list[list[str]]:
        """Each document's lemmas, without punctuation."""
        spellings = documents.layer("spelling")
        flags = self._tokeniser.flags(spellings.values).take(spellings.ids).tolist()
        lemmas = documents.layer("lemma").tolist()
        return [
            [lemmas[token] for token in range(first, end) if not flags[token] & PUNCTUATION]
            for first, end in pairwise(documents.token_offsets.tolist())
        ]

    def _settle_lemmas(self, documents: Documents) -> Documents:
        documents = self._chain.lemmatise(documents)
        documents = fall_back_on_prefixes(documents, self.language.orthography)
        return self.dictionary.apply(documents) if self.dictionary else documents


def _without_analyses(documents: Documents) -> Documents:
    return updated(
        documents, analyses=None, analysis_ids=None, chunks=None, identity=None, lemmas_only=False
    )
