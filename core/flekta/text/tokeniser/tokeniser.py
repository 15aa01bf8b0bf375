"""The one tokeniser. It cuts each distinct piece of text once, and only ids are per token."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
import regex

from flekta.arrays.cache import Buffer, Generations
from flekta.arrays.ragged import Bytes, Ints
from flekta.arrays.string_table import StringTable
from flekta.arrays.tables import MappedTable, TableColumn
from flekta.runtime.kernels import kernel
from flekta.runtime.locks import fork_safe_lock
from flekta.text.conventions import Orthography
from flekta.text.documents import Documents
from flekta.text.spelling import normalise
from flekta.text.tokeniser.patterns import token_pattern
from flekta.text.tokeniser.pieces import NOTHING, SPACE, split_into_pieces
from flekta.text.tokeniser.sentences import SentenceSplitter, split_sentences


class Vocabulary:
    """The pieces and forms that the tokeniser has met, and each piece's tokens."""

    def __init__(self) -> None:
        self.pieces = StringTable()
        self.forms = StringTable()
        self.spellings = MappedTable(self.forms, normalise)
        self.token_offsets = Buffer()  # Per piece, and one more: where its run of `tokens` starts.
        self.tokens = Buffer()  # Form ids.
        self.sizes = Buffer()  # Per form: its number of characters.
        self.flags = Buffer()  # Per form: what matters to the end of a sentence.
        self.pieces_cut = 1  # Id 0 is the empty string.
        self.forms_described = 1
        self.lock = fork_safe_lock()

    @property
    def nbytes(self) -> int:
        tables = self.pieces, self.forms, self.spellings
        buffers = self.token_offsets, self.tokens, self.sizes, self.flags
        return sum(table.nbytes for table in tables) + sum(buffer.nbytes for buffer in buffers)


class Tokeniser:
    """Safe to share among threads."""

    def __init__(self, orthography: Orthography) -> None:
        self._pattern = regex.compile(token_pattern(orthography))
        self._splitter = SentenceSplitter(orthography)
        self._ordinals_bind = orthography.ordinals_before_capitals
        self._vocabularies = Generations(Vocabulary)

    def tokenise(self, texts: Sequence[str], vocabulary: Vocabulary | None = None) -> Documents:
        """The forms are ids into `vocabulary`, or else into one of the tokeniser's own."""
        text = " ".join(texts)
        vocabulary = vocabulary or self._vocabularies.with_room(len(text))
        pieces = split_into_pieces(text, vocabulary.pieces)
        with vocabulary.lock:
            self._cut_new_pieces(vocabulary)

        text_ends = np.array(list(accumulate(len(text) + 1 for text in texts)), np.int32)
        # Every token has a character, and rows that are never written take no memory.
        form_ids, starts, gaps, flags, sentence_offsets = np.empty((5, len(text) + 1), np.int32)
        document_offsets = np.empty(len(texts) + 1, np.int32)
        tokens, sentences = _lay_out.sized(5 * len(pieces.ids))(
            *pieces,
            vocabulary.token_offsets.array,
            vocabulary.tokens.array,
            vocabulary.sizes.array,
            vocabulary.flags.array,
            text_ends,
            self._ordinals_bind,
            form_ids,
            starts,
            gaps,
            flags,
            sentence_offsets,
            document_offsets,
        )
        return Documents(
            texts,
            TableColumn(vocabulary.forms, form_ids[:tokens].copy()),
            vocabulary.spellings,
            starts[:tokens].copy(),
            sentence_offsets[: sentences + 1].copy(),
            document_offsets,
        )

    def _cut_new_pieces(self, vocabulary: Vocabulary) -> None:
        first, end = vocabulary.pieces_cut, len(vocabulary.pieces)
        if first == end:
            return
        found = self._pattern.findall(vocabulary.pieces.lines(first, end), concurrent=False)
        # Now a space parts the tokens of a piece, and a line feed the pieces.
        tokens = split_into_pieces(" ".join(found), vocabulary.forms)
        earlier = vocabulary.token_offsets.array.item(first)
        vocabulary.tokens.write(earlier, tokens.ids)
        offsets = vocabulary.token_offsets.reserve(end + 1)
        offsets[first:end] = (tokens.gaps > SPACE).nonzero()[0] + earlier
        offsets[end] = earlier + len(tokens.ids)
        self._describe_new_forms(vocabulary)
        vocabulary.pieces_cut = end

    def _describe_new_forms(self, vocabulary: Vocabulary) -> None:
        first, end = vocabulary.forms_described, len(vocabulary.forms)
        forms = vocabulary.forms.between(first, end)
        vocabulary.sizes.write(first, list(map(len, forms)))
        vocabulary.flags.write(first, list(map(self._splitter.flags, map(normalise, forms))))
        vocabulary.forms_described = end


@kernel
def _lay_out(
    piece_ids: Ints, piece_spans: Ints, piece_gaps: Bytes,
    token_offsets: Ints, piece_tokens: Ints, form_sizes: Ints, form_flags: Ints,
    text_ends: Ints, ordinals_bind: bool,
    form_ids: Ints, starts: Ints, gaps: Ints, flags: Ints,
    sentence_offsets: Ints, document_offsets: Ints,
) -> tuple[int, int]:  # fmt: skip
    """Turn each text's pieces into tokens and sentences. Gives the number of each."""
    piece = token = sentences = text_start = 0
    for document in range(len(text_ends)):
        first_token = token
        while piece < len(piece_ids) and piece_spans[piece, 0] < text_ends[document]:
            start = piece_spans[piece, 0] - text_start
            gap = int(piece_gaps[piece])
            for place in range(
                token_offsets[piece_ids[piece]], token_offsets[piece_ids[piece] + 1]
            ):
                form = piece_tokens[place]
                form_ids[token] = form
                starts[token] = start
                gaps[token] = gap
                flags[token] = form_flags[form]
                token += 1
                start += form_sizes[form]
                gap = NOTHING
            piece += 1
        document_offsets[document] = sentences
        sentences = split_sentences(
            flags, gaps, first_token, token, ordinals_bind, sentence_offsets, sentences
        )
        text_start = text_ends[document]
    sentence_offsets[sentences] = token
    document_offsets[len(text_ends)] = sentences
    return token, sentences
