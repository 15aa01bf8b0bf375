"""The words that name a group: `být_zastoupit` for `byla zastoupena` and `zastoupena byla`."""

from __future__ import annotations

import numpy as np

from flekta.arrays.ragged import Flags, Ints, compact, offsets_of
from flekta.text.analyses import Tag
from flekta.text.documents import Documents
from flekta.text.tokens import CHUNK_KINDS

_NOMINAL, _AUXILIARY, _VERB, _INFINITIVE, _PASSIVE, _CLITIC = range(6)


def chunk_words(documents: Documents) -> tuple[Ints, Ints, Flags]:
    """Offsets per group, its tokens in the order of its name, and which go by their stem.

    Noun and prepositional groups keep the order of the text. A verb group's order depends only on
    what its words are.
    """
    if documents.chunks is None:
        return np.zeros(1, np.int32), np.zeros(0, np.int32), np.zeros(0, np.bool_)
    tokens = (documents.chunks.ids >= 0).nonzero()[0].astype(np.int32)
    groups = documents.chunks.ids[tokens]
    sizes = np.bincount(groups, minlength=len(documents.chunks.kinds))
    verbal = (documents.chunks.kinds == CHUNK_KINDS.index("VG"))[groups]

    analyses, analysis_ids = documents.analysed()
    rows, row_ids = compact(analysis_ids[tokens[verbal]], len(analyses))
    roles = analyses.tags.cached(_roles, analyses.tag_ids[rows], _roles)
    lemmas = analyses.strings.take(analyses.lemma_ids[rows])
    names = list(zip(roles.tolist(), lemmas, strict=True))
    ranks = {name: rank for rank, name in enumerate(sorted(set(names)))}

    keys = groups.astype(np.int64) * (len(ranks) + 1)
    keys[verbal] += np.fromiter(map(ranks.__getitem__, names), np.int64, len(names))[row_ids]
    by_stem = np.zeros(len(tokens), np.bool_)
    by_stem[verbal] = (roles == _PASSIVE)[row_ids]
    order = keys.argsort(kind="stable")
    return offsets_of(sizes), tokens[order], by_stem[order]


def _roles(tags: list[Tag]) -> Ints:
    return np.array([_role(tag.upos, tag.feats) for tag in tags], np.int32)


def _role(upos: str, feats: str) -> int:
    if upos in ("PRON", "PART"):
        return _CLITIC
    if upos not in ("VERB", "AUX"):
        return _PASSIVE if "Voice=Pass" in feats else _NOMINAL
    if "VerbForm=Inf" in feats:
        return _INFINITIVE
    return _AUXILIARY if upos == "AUX" else _VERB
