"""Finding the edits that turn forms into their lemmas."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import numpy as np

from flekta.analysis.trainable.lexicon.edits import (
    EDIT_BITS,
    MOST_CUT,
    PREFIX_COUNT,
    cut_of,
    edit_of,
    prefix_of,
)
from flekta.arrays.ragged import Array, lengths
from flekta.arrays.spans import Spans

NO_EDIT = -1
_LONGEST_PREFIX = 5
# Two words are taken to share a stem if they start with so many equal letters.
_SHARED_STEM = 3
# A prefix inflects if so many lemmas lose it, and one more for every so many forms.
_LEAST_LEMMAS, _FORMS_PER_LEMMA = 3, 2000


def learn_prefixes(forms: Spans, lemmas: Spans) -> list[str]:
    """The empty prefix, and those that inflect, such as the `ne` of negation."""
    unlike = (forms.common_sizes(lemmas) < _SHARED_STEM).nonzero()[0]
    counts: Counter[str] = Counter()
    for size in range(1, _LONGEST_PREFIX + 1):
        rows = unlike[forms.sizes[unlike] > size]
        rest = forms.take(rows).trim(size, 0)
        rows = rows[rest.common_sizes(lemmas.take(rows)) >= _SHARED_STEM]
        prefixes = forms.take(rows).trim(0, forms.sizes[rows] - size).strings()
        pairs = set(zip(prefixes, lemmas.take(rows).strings(), strict=True))
        counts.update(prefix for prefix, _ in pairs)
    least = max(_LEAST_LEMMAS, min(len(forms.starts), 400_000) // _FORMS_PER_LEMMA)
    ranked = sorted(counts, key=lambda prefix: (-counts[prefix], prefix))
    return ["", *(prefix for prefix in ranked[: PREFIX_COUNT - 1] if counts[prefix] >= least)]


def learn_edits(
    forms: Spans, lemmas: Spans, casings: Array, prefixes: Sequence[str]
) -> tuple[list[str], Array]:
    """The endings, and the edit that keeps most of each form; `NO_EDIT` if it cuts too much."""
    kept = forms.common_sizes(lemmas)
    dropped = np.zeros(len(kept), np.int64)
    for number, prefix in enumerate(prefixes[1:], 1):
        rows = forms.starting_with(prefix)
        sizes = forms.take(rows).trim(len(prefix), 0).common_sizes(lemmas.take(rows))
        is_better = sizes > kept[rows]
        kept[rows[is_better]] = sizes[is_better]
        dropped[rows[is_better]] = number
    added = lemmas.trim(kept, 0)
    keys, first, endings = np.unique(added.keys(), return_index=True, return_inverse=True)
    strings = added.take(first).strings()
    if not len(keys) or keys[0]:
        strings, endings = ["", *strings], endings + 1
    cuts = (forms.sizes - lengths(prefixes)[dropped] - kept).astype(np.int64)
    edits = edit_of(endings.astype(np.int64), cuts, dropped, casings.astype(np.int64))
    return strings, np.where((cuts > MOST_CUT) | (edits >> EDIT_BITS > 0), NO_EDIT, edits)


def unprefixed(forms: Spans, edits: Array, prefixes: Sequence[str]) -> Spans:
    return forms.trim(lengths(prefixes)[prefix_of(edits)], 0)


def stems_of(forms: Spans, edits: Array, prefixes: Sequence[str]) -> Spans:
    """What the edits keep of the forms."""
    return unprefixed(forms, edits, prefixes).trim(0, cut_of(edits))
