"""What the perceptron sees: roots and inflectional groups, after Sak, Güngör and Saraçlar."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from flekta.plugin import Array, Features, Ints, code_points, combined, lengths, offsets_of
from flekta_turkish.morphology.lexicon import Lexicon, Readings
from flekta_turkish.morphology.tagging import ATTRIBUTES

FEATURES = Features(
    form_columns=("word", "ending", "casing", "class", "best", "accents", "school"),
    candidate_columns=(
        *("root", "last", "kind", "case", "possessor", "agreement", "sources"),
        *("tags", "chain", "depth", "analysis", "derived", "count", "usage", "cost"),
        *("length", "rest", "coda", "rhyme"),  # Of a root that no corpus has shown.
    ),
    templates=(
        "analysis",
        "root",
        "derived",
        "tags",
        "last",
        "kind",
        "chain",
        "depth",
        "sources",
        "count",
        "usage",
        "usage casing[0]",
        "usage best[0]",
        "cost",
        "cost accents[0]",
        "length",
        "rest",
        "coda",
        "rhyme",
        "possessor",
        # These absorb a treebank's own conventions. Text is analysed as if it were TrMor's.
        "analysis school[0]",
        "root school[0]",
        "last school[0]",
        "chain school[0]",
        "sources school[0]",
        "tags class[0]",
        "last ending[0]",
        "kind casing[0]",
        "sources casing[0]",
        "sources best[0] casing[0]",
        "count casing[0]",
        "cost casing[0]",
        "sources casing[-1] casing[0]",
        "kind casing[-1] casing[0] casing[1]",
        "last word[-1]",
        "last word[1]",
        "last class[1]",
        "kind word[0] class[1]",
        "root word[1]",
        "last last[-1]",
        "root case[-1]",
        "case word[1] case[-1]",
        "possessor case[-1] agreement[-1]",
    ),
)
SCHOOL = FEATURES.form_columns.index("school")

_MIXERS = np.array([pow(0x9E3779B1, n + 1, 1 << 32) for n in range(32)], np.uint32).view(np.int32)
_TWO_LETTERS = 0xFFFF


def attributes_of(lexicon: Lexicon, readings: Readings) -> tuple[Ints, Ints]:
    """The form columns of each form, and the candidate columns of each reading."""
    tagged = readings.numbers[0].T.take(readings.taggings.ids, axis=1)
    own = dict(zip(ATTRIBUTES, tagged, strict=True))
    root, sources, count, usage = lexicon.evidence.take(readings.roots, axis=0).T
    bounds = offsets_of(lengths(readings.forms))
    sizes, root_ends = np.diff(bounds), readings.root_ends
    codas = _codas(readings.letters, bounds[readings.form_ids], root_ends)
    is_unseen = count == 0
    own |= {
        "root": root,
        "analysis": combined(root, own["tags"]),
        "derived": combined(root, own["chain"]),
        "sources": sources,
        "count": count,
        "usage": usage,
        "cost": readings.costs,
        "length": sources + is_unseen * np.minimum(root_ends, 9),
        "rest": sources + is_unseen * np.minimum(sizes[readings.form_ids] - root_ends, 6),
        "coda": sources + is_unseen * codas,
        "rhyme": sources + is_unseen * (codas & _TWO_LETTERS),
    }
    forms = (
        _words(readings, bounds),
        _codas(readings.letters, bounds[:-1], sizes) & _TWO_LETTERS,
        readings.heads.casings + 1,
        _per_form(np.add, own["last"], readings.offsets),
        _per_form(np.maximum, usage // 3 + 1, readings.offsets),
        np.fromiter(map(str.isascii, readings.forms), np.bool_, len(sizes)),
        np.zeros(len(sizes), np.int32),
    )
    return _table(forms), _table([own[name] for name in FEATURES.candidate_columns])


def _table(columns: Sequence[Array]) -> Ints:
    return np.ascontiguousarray(np.array(columns, np.int32).T)


def _words(readings: Readings, bounds: Ints) -> Ints:
    """A hash of each form that ignores capitals."""
    codes = np.where(readings.letters, readings.letters, code_points("".join(readings.forms)))
    places = np.arange(len(codes), dtype=np.int32) - bounds[:-1].repeat(np.diff(bounds))
    return _per_form(np.add, codes * _MIXERS[places & 31], bounds)


def _codas(letters: Array, starts: Ints, sizes: Ints) -> Ints:
    """The last three letters of each span, a byte each."""
    padded, ends = np.concatenate([np.zeros(3, np.int32), letters]), starts + sizes
    codas: Ints = padded[ends] << 16 | padded[ends + 1] << 8 | padded[ends + 2]
    codas &= (1 << 8 * np.minimum(sizes, 3)) - 1
    return codas


def _per_form(operation: np.ufunc, values: Array, offsets: Ints) -> Ints:
    result = np.zeros(len(offsets) - 1, np.int32)
    filled = offsets[1:] > offsets[:-1]
    result[filled] = operation.reduceat(values, offsets[:-1][filled], dtype=np.int32)
    return result
