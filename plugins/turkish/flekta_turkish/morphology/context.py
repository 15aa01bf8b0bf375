"""What the perceptron sees: roots and inflectional groups, after Sak, Güngör and Saraçlar."""

from __future__ import annotations

import numpy as np

from flekta.plugin import Array, Features, Ints, combined, hashed
from flekta_turkish import fold
from flekta_turkish.morphology.lexicon import Lexicon, Readings
from flekta_turkish.morphology.tagging import ATTRIBUTES

FEATURES = Features(
    form_columns=("word", "ending", "casing", "class", "best"),
    candidate_columns=(
        *ATTRIBUTES,
        *("root", "analysis", "derived", "sources", "count", "cost", "length"),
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
        "cost",
        "length",
        "possessor",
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
        "kind ending[1]",
        "kind word[0] class[1]",
        "root word[-1]",
        "root word[1]",
        "case class[2]",
        "last last[-1]",
        "kind kind[-1] kind[-2]",
        "root case[-1]",
        "case root[-1]",
        "possessor case[-1] agreement[-1]",
    ),
)


def attributes_of(lexicon: Lexicon, readings: Readings) -> tuple[Ints, Ints]:
    """The form columns of each form, and the candidate columns of each reading."""
    tagged = readings.numbers()[0][readings.taggings.ids]
    tags, last, chain = (tagged[:, ATTRIBUTES.index(name)] for name in ("tags", "last", "chain"))
    root, sources, count = lexicon.evidence[readings.roots].T
    length = np.where(count, 0, np.minimum(readings.root_ends, 9))
    own = [root, combined(root, tags), combined(root, chain), sources, count + 100, readings.costs]
    candidates = np.column_stack([tagged, *own, combined(sources, length)])

    words = list(map(fold, readings.forms))
    endings = hashed([word[-2:] for word in words])
    classes = _per_form(np.add, last, readings.offsets)
    best = _per_form(np.maximum, count // 2 + 1, readings.offsets)
    forms = np.column_stack([hashed(words), endings, readings.heads.casings + 1, classes, best])
    return forms, candidates


def _per_form(operation: np.ufunc, values: Array, offsets: Ints) -> Ints:
    result = np.zeros(len(offsets) - 1, np.int32)
    filled = offsets[1:] > offsets[:-1]
    result[filled] = operation.reduceat(values, offsets[:-1][filled], dtype=np.int32)
    return result
