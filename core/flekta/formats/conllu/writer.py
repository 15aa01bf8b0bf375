"""Documents into CoNLL-U. docs/reference/formats.md describes the comments and MISC attributes."""

from __future__ import annotations

import numpy as np

from flekta.arrays.ragged import Array, Column, code_points, lengths, offsets_of, owners
from flekta.arrays.strings import Strings, side_by_side
from flekta.formats.conllu.merge import merge
from flekta.formats.escapes import escape, json_line, presentable, rewritten
from flekta.formats.layers import (
    LineWriter,
    attribute_columns,
    chunk_names,
    document_fields,
    is_filled,
    layer_strings,
    packed,
    per_tag,
    used_analyses,
)
from flekta.formats.provenance import CONLLU_FORMAT, Provenance
from flekta.text.analyses import Analyses, Tag
from flekta.text.documents import Documents

_BLANKS = "\t_" * 7 + "\t"
_NO_SPACE = "SpaceAfter=No"


class ConlluWriter(LineWriter):
    @staticmethod
    def encode(documents: Documents) -> list[bytes | Array]:
        headers = _headers(documents)
        if documents.lines is not None:
            own = _SentenceEncoder(documents, [""] * len(documents)).encode()
            merged = merge(documents, headers, str(own.data, "utf-8"))
            return [merged.encode(errors="replace")]
        # CoNLL-U has no sentence without a word, so an empty document gets a placeholder.
        before, waiting = [], []
        for index, size in enumerate(np.diff(documents.document_offsets).tolist()):
            waiting.append(headers[index])
            if size:
                before.append("".join(waiting))
                waiting = []
            else:
                before.append("")
                waiting.append(_placeholder(documents, index))
        rest = "".join(waiting).encode(errors="replace")
        return [_SentenceEncoder(documents, before).encode(), rest]


def _headers(documents: Documents) -> list[str]:
    provenance = f"# flekta = {json_line(Provenance.of(documents).as_json(CONLLU_FORMAT))}\n"
    headers = []
    for index in range(len(documents)):
        fields, newdoc = document_fields(documents, index), "# newdoc\n"
        fields.pop("error", None)  # Any further comment would make the file another tool's.
        if (id_ := fields.pop("id", None)) is not None:
            newdoc = f"# newdoc id = {presentable(id_)}\n"
            if presentable(id_) != id_:
                fields["exact_id"] = id_
        comments = (f"# {name} = {json_line(value)}\n" for name, value in fields.items())
        headers.append("".join([newdoc, provenance, *comments]))
    return headers


def _sentence_prefix(documents: Documents, index: int) -> str:
    ids = documents.metadata.ids
    name = presentable(ids[index]).replace(" ", "_").replace("/", "_") if ids else index + 1
    return f"# sent_id = {name}-s"


def _placeholder(documents: Documents, index: int) -> str:
    text = documents.texts[index]
    misc = f"Placeholder=Yes|SpacesBefore={escape(text)}" if text else "Placeholder=Yes"
    return f"{_sentence_prefix(documents, index)}1\n# text = _\n1\t_{_BLANKS}{misc}\n\n"


class _SentenceEncoder:
    """Each line is put together from pieces that are made once per distinct value."""

    def __init__(self, documents: Documents, headers: list[str]) -> None:
        self._documents, self._headers = documents, headers
        self._size = len(documents.forms)
        self._is_last = np.zeros(self._size, np.bool_)
        self._is_last[documents.sentence_offsets[1:] - 1] = True
        self._forms, self._surface = _surface(documents)
        self._has_words = np.zeros(self._size, np.bool_)
        self._has_words[list(documents.words)] = True

    def encode(self) -> Array:
        documents, surface = self._documents, self._surface
        analyses, analysis_ids = used_analyses(documents)
        rows, row_has_misc = _analysis_cells(analyses)
        has_misc = row_has_misc[analysis_ids]
        names = chunk_names(documents)
        attributes = [f"Chunk={name}" if name else "" for name in names.values]
        chunks = _following(attributes, names.ids, has_misc)
        has_misc |= names.ids > 0
        surface_ids = np.where(self._has_words, 0, surface.ids)
        endings = _following(list(surface.values), surface_ids, has_misc, "_", "\n")
        numbers, forms, endings = self._with_words(endings)
        comments = self._comments().spread(documents.sentence_offsets[:-1], self._size)
        blank = Strings.where(self._is_last, "\n")
        cells = rows.take(analysis_ids)
        return side_by_side(comments, numbers, forms, cells, chunks, endings, blank).data

    def _comments(self) -> Strings:
        documents = self._documents
        owner = owners(documents.document_offsets)
        numbers = np.arange(len(owner)) - documents.document_offsets[owner] + 1
        joined = np.array([misc.startswith(_NO_SPACE) for misc in self._surface.values])
        spaces = Strings.of([" ", "", "\n"], np.where(self._is_last, 2, joined[self._surface.ids]))
        return side_by_side(
            Strings.of(self._headers, owner).only(numbers == 1),
            Strings.of([_sentence_prefix(documents, n) for n in range(len(documents))], owner),
            Strings.numbers(numbers, "{}\n# text = "),
            side_by_side(self._forms, spaces, runs=documents.sentence_offsets),
        )

    def _with_words(self, endings: Strings) -> tuple[Strings, Strings, Strings]:
        """A multi-word token's range line goes before its line, and its later words after."""
        documents, words = self._documents, self._documents.words
        sizes = np.ones(self._size, np.int32)
        sizes[list(words)] = lengths(words.values())
        counts, offsets = offsets_of(sizes), documents.sentence_offsets
        numbers = counts[:-1] + 1 - counts[offsets[:-1]].repeat(np.diff(offsets))
        later = Analyses.of([word.analysis for parts in words.values() for word in parts[1:]])
        cells, has_misc = _analysis_cells(later)
        lines = iter(side_by_side(cells, Strings.where(has_misc, "\n", "_\n")).tolist())
        ranges, firsts, rests = {}, {}, {}
        for token, parts in words.items():
            first, form = numbers[token], presentable(documents.forms[token])
            misc = self._surface[token] or "_"
            ranges[token] = f"{first}-{first + len(parts) - 1}\t{form}{_BLANKS}{misc}\n{first}\t"
            firsts[token] = presentable(parts[0].form)
            rests[token] = endings.item(token) + "".join(
                f"{number}\t{presentable(word.form)}{next(lines)}"
                for number, word in enumerate(parts[1:], first + 1)
            )
        numbered = Strings.numbers(numbers, "{}\t").patched(ranges)
        return numbered, self._forms.patched(firsts), endings.patched(rests)


def _following(
    values: list[str], ids: Array, has_misc: Array, nothing: str = "", end: str = ""
) -> Strings:
    """Attributes need a bar before them where MISC already holds some."""
    first = [(value or nothing) + end for value in values]
    later = [f"|{value}{end}" if value else end for value in values]
    return Strings.of(first + later, np.where(has_misc, ids + len(values), ids))


def _analysis_cells(analyses: Analyses) -> tuple[Strings, Array]:
    """Per row, all from the tab before LEMMA to the end of the row's own MISC attributes."""
    lemmas = layer_strings(analyses, "lemma")
    shown, is_changed = rewritten(lemmas, presentable)
    attributes = {name: layer_strings(analyses, name) for name in analyses.extras}
    has_own_stem = analyses.stem_ids != analyses.lemma_ids
    attributes["Stem"] = layer_strings(analyses, "stem").only(has_own_stem)
    attributes["Source"] = layer_strings(analyses, "source")
    attributes["ExactLemma"] = lemmas.only(is_changed | _is_underscore(lemmas))
    misc, has_misc = attribute_columns(attributes, len(analyses))
    opening = Strings.where(is_filled(shown), "\t", "\t_")
    return side_by_side(opening, shown, per_tag(analyses, _tag_cells), *misc), has_misc


def _is_underscore(strings: Strings) -> Array:
    """Per item. In a column of CoNLL-U, that would mean no value."""
    single = np.flatnonzero(strings.ends - strings.starts == 1)
    return np.isin(strings.ids, single[strings.data[strings.starts[single]] == ord("_")])


def _tag_cells(tag: Tag) -> str:
    return f"\t{presentable(tag.upos)}\t_\t{presentable(tag.feats)}\t_\t_\t_\t"


def _surface(documents: Documents) -> tuple[Strings, Column[str]]:
    """Each token's FORM, and the attributes that restore the text around it. Value 0 is empty."""
    forms, tokens = documents.layer("form"), documents.token_offsets
    gaps = _gaps_after(documents)
    values, ids = list(gaps.values), gaps.ids

    def add(token: int, name: str, value: str) -> None:
        values.append("|".join(filter(None, [values[ids[token]], f"{name}={escape(value)}"])))
        ids[token] = len(values) - 1

    for document in np.flatnonzero(np.diff(tokens)).tolist():
        if start := documents.starts[tokens[document]]:
            add(tokens[document], "SpacesBefore", documents.texts[document][:start])
    shown, is_changed = rewritten(packed(forms.values, forms.ids), presentable)
    for token in np.flatnonzero(is_changed).tolist():
        add(token, "ExactForm", forms[token])
    return shown, Column(values, ids)


def _gaps_after(documents: Documents) -> Column[str]:
    """Each token's `SpaceAfter` or `SpacesAfter`. Value 0, for one space, is empty."""
    tokens = documents.token_offsets
    text = "".join([*documents.texts, " "])
    text_offsets = offsets_of(lengths(documents.texts))
    shifts = text_offsets[:-1].repeat(np.diff(tokens))
    starts = documents.ends + shifts  # Of the gaps, in `text`.
    ends = np.roll(documents.starts + shifts, -1)
    filled = np.flatnonzero(np.diff(tokens))
    ends[tokens[filled + 1] - 1] = text_offsets[filled + 1]
    is_none = ends <= starts
    is_one_space = (ends == starts + 1) & (code_points(text)[starts] == ord(" "))
    others = np.flatnonzero(~is_none & ~is_one_space)
    spans = zip(starts[others].tolist(), ends[others].tolist(), strict=True)
    gaps = Column.of(text[start:end] for start, end in spans)
    usual = ["", _NO_SPACE]
    ids = is_none.astype(np.int32)
    ids[others] = gaps.ids + len(usual)
    return Column([*usual, *(f"SpacesAfter={escape(gap)}" for gap in gaps.values)], ids)
