"""The one tokeniser. Patterns cut each distinct mixed piece once, and only ids are per token."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import regex

from flekta.arrays.cache import Buffer, Generations, roomy_array
from flekta.arrays.ragged import Bytes, Flags, Ints
from flekta.arrays.string_table import EMPTY, StringTable
from flekta.arrays.tables import MappedTable, Table, TableColumn
from flekta.runtime.kernels import kernel
from flekta.runtime.locks import fork_safe_lock
from flekta.text.conventions import Orthography
from flekta.text.documents import Documents
from flekta.text.spelling import normalise
from flekta.text.tokeniser.patterns import token_pattern
from flekta.text.tokeniser.pieces import NOTHING, split_into_pieces
from flekta.text.tokeniser.sentences import SentenceSplitter, split_sentences

_COLUMNS = 5
_FORM, _START, _GAP, _FLAGS, _SENTENCE_OFFSET = range(_COLUMNS)
_NO_PIECES = np.zeros(0, np.int32)


class KnownForms:
    """The forms that the tokeniser has met, and the tokens of each mixed piece."""

    def __init__(self) -> None:
        self.forms = StringTable()
        self.spellings = MappedTable(self.forms, normalise)
        self.pieces = StringTable()
        self.pieces_cut = 1  # Id 0 is the empty string.
        self.token_offsets = Buffer()  # Per piece, and one more: where its tokens start.
        self.token_forms = Buffer()
        self.token_sizes = Buffer()  # In characters.
        self.lock = fork_safe_lock()

    @property
    def nbytes(self) -> int:
        tables = self.forms, self.spellings, self.pieces
        buffers = self.token_offsets, self.token_forms, self.token_sizes
        return sum(table.nbytes for table in tables) + sum(buffer.nbytes for buffer in buffers)


class Tokeniser:
    """Safe to share among threads."""

    def __init__(self, orthography: Orthography) -> None:
        self._orthography = orthography
        self._splitter = SentenceSplitter(orthography)
        self._contractions = {"".join(pair.split()) for pair in orthography.contractions}
        self._vocabularies = Generations(KnownForms)

    def tokenise(self, texts: Sequence[str], vocabulary: KnownForms | None = None) -> Documents:
        """The forms are ids into `vocabulary`, or else into one of the tokeniser's own."""
        text = " ".join(texts)
        vocabulary = vocabulary or self._vocabularies.with_room(len(text))
        codes, spans, span_gaps, mixed = split_into_pieces(text)
        span_forms = vocabulary.forms.add_spans(codes, spans)
        if self._contractions:
            mixed = self._with_contractions(vocabulary, spans, span_forms, mixed)
        piece_ids = self._cut(vocabulary, codes, mixed) if len(mixed) else _NO_PIECES

        text_sizes = np.array(list(map(len, texts)), np.int32)
        columns = roomy_array((_COLUMNS, len(codes)), np.int32)  # Every token has a character.
        document_offsets = np.empty(len(texts) + 1, np.int32)
        tokens, sentences = _lay_out.sized(5 * len(spans))(
            spans,
            span_gaps,
            span_forms,
            piece_ids,
            vocabulary.token_offsets.array,
            vocabulary.token_forms.array,
            vocabulary.token_sizes.array,
            self.flags(vocabulary.spellings),
            text_sizes,
            self._orthography.ordinals_before_capitals,
            columns[_FORM],
            columns[_START],
            columns[_GAP],
            columns[_FLAGS],
            columns[_SENTENCE_OFFSET],
            document_offsets,
        )
        return Documents(
            texts,
            TableColumn(vocabulary.forms, columns[_FORM, :tokens].copy()),
            vocabulary.spellings,
            columns[_START, :tokens].copy(),
            columns[_SENTENCE_OFFSET, : sentences + 1].copy(),
            document_offsets,
        )

    def flags(self, spellings: Table[str]) -> Ints:
        """Per spelling: the flags of `flekta.text.tokeniser.sentences`."""
        return spellings.derived(self._splitter, self._splitter.flags)

    @cached_property
    def _pattern(self) -> regex.Pattern[str]:
        return regex.compile(token_pattern(self._orthography))

    def _with_contractions(
        self, vocabulary: KnownForms, spans: Ints, span_forms: Ints, mixed: Ints
    ) -> Ints:
        """`cannot` looks like a plain word. Take it out of `span_forms`, and make it a piece."""
        is_cut = vocabulary.spellings.derived(self, self._are_contractions).take(span_forms)
        if not np.count_nonzero(is_cut):
            return mixed
        span_forms[is_cut] = EMPTY
        pieces = np.concatenate([mixed, spans[is_cut]])
        return pieces[pieces[:, 0].argsort()]

    def _are_contractions(self, spellings: list[str]) -> Flags:
        return np.array([word.lower() in self._contractions for word in spellings], np.bool_)

    def _cut(self, vocabulary: KnownForms, codes: Ints, mixed: Ints) -> Ints:
        """The ids of mixed pieces. Those that are new get their tokens."""
        ids = vocabulary.pieces.add_spans(codes, mixed)
        with vocabulary.lock:
            first, end = vocabulary.pieces_cut, len(vocabulary.pieces)
            if first < end:
                tokens: list[str] = []
                earlier = vocabulary.token_offsets.array.item(first)
                ends = []
                for piece in vocabulary.pieces.between(first, end):
                    tokens += self._pattern.findall(piece, concurrent=False)
                    ends.append(earlier + len(tokens))
                vocabulary.token_forms.write(earlier, vocabulary.forms.add(tokens))
                vocabulary.token_sizes.write(earlier, list(map(len, tokens)))
                vocabulary.token_offsets.write(first + 1, ends)
                vocabulary.pieces_cut = end
        return ids


@kernel
def _lay_out(
    spans: Ints, span_gaps: Bytes, span_forms: Ints, piece_ids: Ints,
    token_offsets: Ints, token_forms: Ints, token_sizes: Ints, form_flags: Ints,
    text_sizes: Ints, ordinals_bind: bool,
    form_ids: Ints, starts: Ints, gaps: Ints, flags: Ints,
    sentence_offsets: Ints, document_offsets: Ints,
) -> tuple[int, int]:  # fmt: skip
    """Turn each text's spans into tokens and sentences. Gives the number of each."""
    span = piece = token = sentences = text_start = 0
    for document in range(len(text_sizes)):
        first_token = token
        text_end = text_start + text_sizes[document]
        while span < len(spans) and spans[span, 0] < text_end:
            start = spans[span, 0] - text_start
            if span_forms[span] != EMPTY:
                form_ids[token] = span_forms[span]
                starts[token] = start
                gaps[token] = span_gaps[span]
                token += 1
            else:
                low, high = token_offsets[piece_ids[piece]], token_offsets[piece_ids[piece] + 1]
                for place in range(low, high):
                    form_ids[token] = token_forms[place]
                    starts[token] = start
                    gaps[token] = span_gaps[span] if place == low else NOTHING
                    token += 1
                    start += token_sizes[place]
                piece += 1
            span += 1
        for own in range(first_token, token):
            flags[own] = form_flags[form_ids[own]]
        document_offsets[document] = sentences
        sentences = split_sentences(
            flags, gaps, first_token, token, ordinals_bind, sentence_offsets, sentences
        )
        text_start = text_end + 1
    sentence_offsets[sentences] = token
    document_offsets[len(text_sizes)] = sentences
    return token, sentences
