"""Giving some tokens another lemma, without touching those that share their analysis."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from flekta.arrays.ragged import Column, Flags, compact, objects
from flekta.arrays.string_table import EMPTY
from flekta.text.analyses import Analyses, Analysis, Tag
from flekta.text.conventions import Orthography
from flekta.text.documents import Documents, updated
from flekta.text.shapes import Shape, shape_of

_PREFIX_LETTERS = 5


def fall_back_on_prefixes(documents: Documents, orthography: Orthography) -> Documents:
    """A word without a lemma gets its first five letters; any other token stands for itself."""
    analyses, ids = documents.analysed()
    lemma_ids = analyses.lemma_ids.take(ids)
    if np.count_nonzero(lemma_ids) == len(ids):
        return documents
    is_open = lemma_ids == EMPTY
    spellings = documents.layer("spelling")
    forms, renumbered = compact(spellings.ids[is_open], len(spellings.values))
    prefixes = Column.of(_prefix(form, orthography) for form in spellings.values.take(forms))
    news = [Analysis(prefix, source="fallback") for prefix in prefixes.values]
    new_ids = np.zeros(len(ids), np.int32)
    new_ids[is_open] = prefixes.ids.take(renumbered)
    return revise(documents, is_open, Column(news, new_ids))


def _prefix(spelling: str, orthography: Orthography) -> str:
    base = orthography.without_ending(spelling)
    return orthography.fold(base)[:_PREFIX_LETTERS] if shape_of(base) is Shape.WORD else base


def revise(documents: Documents, chosen: Flags, news: Column[Analysis | None]) -> Documents:
    """Lay `news` over the analyses of the chosen tokens.

    Each gives a lemma, a source and perhaps UPOS. What the old analysis says survives unless the
    new one contradicts it: a new lemma takes the stem with it, and a new UPOS the features.
    """
    tokens = chosen.nonzero()[0]
    if not len(tokens):
        return documents
    table, rows = documents.analysed()
    used, ids = compact(rows, len(table))
    keys = news.ids[tokens].astype(np.int64) * len(used) + ids[tokens]
    pairs, pair_ids = np.unique(keys, return_inverse=True)
    new_numbers, old_numbers = np.divmod(pairs, len(used))
    revised = _overlaid(table.take(used[old_numbers]), objects(news.values)[new_numbers].tolist())
    analyses = Analyses.concatenate([table.take(used), revised])
    ids[tokens] = len(used) + pair_ids
    words = {
        token: (replace(parts[0], analysis=analyses.row(ids[token])), *parts[1:])
        for token, parts in documents.words.items()
        if chosen[token]
    }
    words = {**documents.words, **words}
    return updated(documents, analyses=analyses, analysis_ids=ids, words=words)


def _overlaid(old: Analyses, news: list[Analysis]) -> Analyses:
    lemma_ids = old.strings.add([new.lemma for new in news])
    same_lemma = lemma_ids == old.lemma_ids
    stem_ids = np.where(same_lemma, old.stem_ids, lemma_ids)
    rows = zip(old.tags.take(old.tag_ids), news, same_lemma.tolist(), strict=True)
    changes = Column.of((tag, new.upos, new.source, same) for tag, new, same in rows)
    tag_ids = old.tags.add(_overlaid_tag(*change) for change in changes.values).take(changes.ids)
    return Analyses.from_ids(old.strings, old.tags, lemma_ids, stem_ids, tag_ids)


def _overlaid_tag(old: Tag, upos: str, source: str, same_lemma: bool) -> Tag:
    if upos and upos != old.upos:
        return Tag(upos, source=source)
    return old._replace(source=source) if same_lemma else Tag(old.upos, old.feats, source)
