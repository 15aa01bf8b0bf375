"""Documents from CoNLL-U, ours or anyone's."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow.compute as pc

from flekta.arrays.ragged import Array, Column, Ints, compact, lengths, offsets_of, owners
from flekta.arrays.strings import Strings, side_by_side
from flekta.formats import arrow
from flekta.formats.conllu.headers import metadata_of, read_headers, shared_provenance
from flekta.formats.conllu.lines import Lines
from flekta.formats.conllu.merge import ANALYSIS_ATTRIBUTES, PLACEHOLDER, SURFACE_ATTRIBUTES
from flekta.formats.provenance import Provenance
from flekta.formats.stored import analyses_of, chunks_of, parse_attributes
from flekta.runtime import limits
from flekta.text.documents import Depth, Documents, Word
from flekta.text.spelling import normalise

# About as many tokens as a batch of plain text has.
_BLOCK_BYTES = 48_000_000
_BYTES_PER_CHARACTER = 10
_NEXT_DOCUMENT = b"\n\n# newdoc"


def read_conllu(chunks: Iterable[bytes], name: str) -> Iterator[Documents]:
    """`chunks` is UTF-8 with `\\n` for line ends, cut anywhere."""
    first_line = 1
    for block in _blocks(chunks, name):
        lines = Lines(block, name, first_line)
        first_line += len(lines)
        if len(lines.tokens):
            yield _documents(lines)


def _blocks(chunks: Iterable[bytes], name: str) -> Iterator[bytes]:
    held: list[bytes] = []
    size = 0
    for chunk in chunks:
        size += len(chunk)
        if size > _BLOCK_BYTES and (cut := chunk.rfind(_NEXT_DOCUMENT)) >= 0:
            yield b"".join([*held, chunk[: cut + 2]])
            held, chunk = [], chunk[cut + 2 :]
            size = len(chunk)
        held.append(chunk)
        remedy = "Part it with `# newdoc` comments."
        limits.check_document(f"A document in {name}", size // _BYTES_PER_CHARACTER, remedy)
    yield b"".join([*held, b"\n\n"])


def _documents(lines: Lines) -> Documents:
    headers, has_other_comments = read_headers(lines)
    provenance = shared_provenance(headers)
    cells, row_ids, has_other_cells = _cells(lines, provenance)
    sentences = np.array([*(header.sentence for header in headers), len(lines.last_lines)])
    surface = {name: _at(cells[name], row_ids[lines.tokens]) for name in SURFACE_ATTRIBUTES}
    documents, tokens = _tokens(lines, surface, sentences)
    if provenance.depth > Depth.TOKENS:
        documents = _analysed(documents, cells, row_ids, lines, tokens, provenance)
    is_own = provenance.identity and not (
        has_other_comments or has_other_cells or lines.has_empty_nodes
    )
    return replace(
        documents,
        metadata=metadata_of(headers),
        identity=provenance.identity,
        lines=None if is_own else _lines_per_document(lines, sentences),
    )


def _at(column: Column[str], items: Array) -> Column[str]:
    return Column(column.values, column.ids[items])


def _cells(lines: Lines, provenance: Provenance) -> tuple[dict[str, Column[str]], Ints, bool]:
    """The distinct tails of rows, parsed; each row's tail; and whether they hold more than this."""
    distinct = lines.cells(2, 9).dictionary_encode()
    split = pc.split_pattern(distinct.dictionary, "\t").flatten()

    def column(number: int) -> Any:
        return split.take(arrow.from_numbers(np.arange(number - 2, len(split), 8)))

    names = (*SURFACE_ATTRIBUTES, *ANALYSIS_ATTRIBUTES, *provenance.extras)
    cells, has_others = parse_attributes(column(9), names)
    for name, number in (("lemma", 2), ("upos", 3), ("feats", 5)):
        given = arrow.interned(column(number))
        cells[name] = Column(["" if value == "_" else value for value in given.values], given.ids)
    has_others |= any(column(number).unique().to_pylist() != ["_"] for number in (4, 6, 7, 8))
    return cells, arrow.to_numbers(distinct.indices), has_others


def _overridden(shown: Column[str], exact: Column[str]) -> Column[str]:
    if len(exact.values) == 1:
        return shown
    is_given = lengths(exact.values)[exact.ids] > 0
    ids = np.where(is_given, exact.ids + len(shown.values), shown.ids)
    return Column([*shown.values, *exact.values], ids).distinct()


def _tokens(
    lines: Lines, surface: Mapping[str, Column[str]], sentences: Array
) -> tuple[Documents, Array]:
    """The texts and tokens, and which of the file's tokens these are: all but the placeholders."""
    forms = _overridden(arrow.interned(lines.cells(1, 1, lines.tokens)), surface["ExactForm"])
    is_real = surface["Placeholder"].ids == 0
    for token in np.flatnonzero(~is_real).tolist():
        is_real[token] = not PLACEHOLDER.fullmatch(lines.line(lines.rows[lines.tokens[token]]))
    typed = Column([*forms.values, ""], np.where(is_real, forms.ids, len(forms.values)))
    parts = surface["SpacesBefore"], typed, _spaces_after(surface, is_real)
    first_tokens = lines.sentence_offsets[sentences]  # Of each document.
    texts = side_by_side(*(Strings.of(part.values, part.ids) for part in parts), runs=first_tokens)

    before, own, after = (lengths(part.values)[part.ids] for part in parts)
    places = offsets_of(before + own + after)
    text_starts = places[first_tokens[:-1]]
    starts = places[:-1] + before - text_starts[owners(first_tokens)]

    tokens = np.flatnonzero(is_real)
    offsets = offsets_of(is_real)[lines.sentence_offsets]
    is_sentence = np.diff(offsets) > 0
    used, form_ids = compact(forms.ids[tokens], len(forms.values))
    vocabulary = [forms.values[form] for form in used.tolist()]
    documents = Documents(
        texts.tolist(),
        Column(vocabulary, form_ids),
        list(map(normalise, vocabulary)),
        starts[tokens],
        offsets[np.append(True, is_sentence)],
        offsets_of(is_sentence)[sentences],
    )
    return documents, tokens


def _spaces_after(surface: Mapping[str, Column[str]], is_real: Array) -> Column[str]:
    """What `SpacesAfter` gives, or else one space or none."""
    given, flag = surface["SpacesAfter"], surface["SpaceAfter"]
    says_no = np.array([value == "No" for value in flag.values])[flag.ids]
    no_space, one_space = 0, len(given.values)
    usual = np.where(says_no | ~is_real, no_space, one_space)
    return Column([*given.values, " "], np.where(given.ids > 0, given.ids, usual))


def _analysed(
    documents: Documents,
    cells: Mapping[str, Column[str]],
    row_ids: Ints,
    lines: Lines,
    tokens: Array,
    provenance: Provenance,
) -> Documents:
    analyses, ids = analyses_of(
        {
            "lemma": _overridden(cells["lemma"], cells["ExactLemma"]),
            **{name: cells[name] for name in ("upos", "feats", *provenance.extras)},
            "stem": cells["Stem"],
            "source": cells["Source"],
        }
    )
    first_words = row_ids[lines.word_rows[tokens]]
    words = {}
    for token in np.flatnonzero(lines.word_rows[tokens] != lines.tokens[tokens]).tolist():
        row = lines.tokens[tokens[token]]
        words[token] = tuple(
            Word(lines.line(lines.rows[word]).split("\t")[1], analyses.row(ids[row_ids[word]]))
            for word in range(row + 1, row + 1 + lines.ranges[row])
        )
    chunks = None
    if provenance.depth is Depth.CHUNKS:
        chunks = chunks_of(_at(cells["Chunk"], first_words), documents.sentence_offsets)
    used, ids = compact(ids[first_words], len(analyses))
    analyses = analyses.take(used)
    return replace(documents, analyses=analyses, analysis_ids=ids, chunks=chunks, words=words)


def _lines_per_document(lines: Lines, sentences: Array) -> list[str]:
    cuts = [0]
    for last in lines.last_lines[sentences[1:-1] - 1].tolist():
        while lines.line(last).strip():  # An empty node may follow the last word.
            last += 1
        cuts.append(lines.starts[last])
    return [lines.data[start:end].decode() for start, end in pairwise([*cuts, len(lines.data)])]
