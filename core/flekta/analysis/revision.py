"""Giving some tokens another lemma, without touching those that share their analysis."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from flekta.arrays.ragged import Array, Column, Flags, objects
from flekta.text.analyses import Analyses, Analysis
from flekta.text.documents import Documents


def revise(documents: Documents, chosen: Flags, news: Column[Analysis | None]) -> Documents:
    """Lay `news` over the analyses of the chosen tokens.

    Each gives a lemma, a source and perhaps UPOS. What the old analysis says survives unless the
    new one contradicts it: a new lemma takes the stem with it, and a new UPOS the features.
    """
    analyses, ids = documents.analysed()
    tokens = chosen.nonzero()[0]
    if not len(tokens):
        return documents
    keys = news.ids[tokens].astype(np.int64) * len(analyses) + ids[tokens]
    pairs, pair_ids = np.unique(keys, return_inverse=True)
    old = analyses.take(pairs % len(analyses))
    new = Analyses.of(objects(news.values)[pairs // len(analyses)].tolist())
    ids = ids.copy()
    ids[tokens] = len(analyses) + pair_ids
    analyses = Analyses.concatenate([analyses, _overlaid(old, new)])
    words = {
        token: (replace(parts[0], analysis=analyses.row(ids[token])), *parts[1:])
        for token, parts in documents.words.items()
        if chosen[token]
    }
    return replace(
        documents, analyses=analyses, analysis_ids=ids, words={**documents.words, **words}
    )


def _overlaid(old: Analyses, new: Analyses) -> Analyses:
    upos = np.where(new["upos"] == "", old["upos"], new["upos"])
    same_upos: Array = upos == old["upos"]
    same_lemma: Array = new["lemma"] == old["lemma"]
    return Analyses(
        {
            "lemma": new["lemma"],
            "upos": upos,
            "feats": np.where(same_upos, old["feats"], ""),
            "stem": np.where(same_lemma, old["stem"], ""),
            "source": new["source"],
            **{name: np.where(same_lemma & same_upos, old[name], "") for name in old.extras},
        }
    )
