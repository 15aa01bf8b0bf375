"""Sak's task: choosing among the analyses that a corpus lists for each token."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from flekta.plugin import Column, hashed, lengths, offsets_of, owners
from flekta_turkish.building.examples import Examples, lattice_of
from flekta_turkish.building.lexicon.roots import root_key
from flekta_turkish.building.sources.corpora import Sentence, split_analysis
from flekta_turkish.morphology.alphabet import encode
from flekta_turkish.morphology.heads import HEAD_STATES, NAME_HEAD, find_heads
from flekta_turkish.morphology.lexicon import Lexicon, Readings
from flekta_turkish.morphology.tagging import tagging_of

# A corpus's analyser does not guess, so its other roots must teach nothing about the guesser's.
_UNLISTED = HEAD_STATES.index("Code")


def given_examples(lexicon: Lexicon, sentences: Sequence[Sentence]) -> Examples:
    """The analyses are sorted, since the corpus gives away the right one by listing it first."""
    tokens = [token for sentence in sentences for token in sentence.tokens]
    words = Column.of((token.form, tuple(sorted(set(token.analyses)))) for token in tokens)
    readings = _readings(lexicon, words.values)
    lattice = lattice_of(lexicon, readings, sentences, words.ids)
    firsts = readings.offsets[words.ids].tolist()
    right = [
        [first + analyses.index(token.analyses[0])]
        for token, (_, analyses), first in zip(tokens, words, firsts, strict=True)
    ]
    return Examples(lattice, right)


def _readings(lexicon: Lexicon, words: Sequence[tuple[str, tuple[str, ...]]]) -> Readings:
    forms = [form for form, _ in words]
    analyses = [analysis for _, own in words for analysis in own]
    offsets = offsets_of(lengths([own for _, own in words]))
    keys = list(map(root_key, analyses))
    numbers = {identity: root for root, identity in enumerate(lexicon.evidence[:, 0].tolist())}
    roots = [
        numbers.get(identity, NAME_HEAD if pos == "Name" else _UNLISTED)
        for identity, (_, pos) in zip(hashed(list(map("+".join, keys))).tolist(), keys, strict=True)
    ]
    form_ids = owners(offsets)
    return Readings(
        forms,
        encode("".join(forms))[:, 0],
        find_heads(forms),
        offsets,
        form_ids,
        roots=np.array(roots, np.int32),
        root_ends=np.minimum(lengths([root for root, _ in keys]), lengths(forms)[form_ids]),
        costs=np.zeros(len(roots), np.int32),
        taggings=Column.of(split_analysis(analysis)[1] for analysis in analyses).map(tagging_of),
    )
