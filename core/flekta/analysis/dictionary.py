"""A user's own lemmas, which win over any back end."""

from __future__ import annotations

import hashlib
import json

import numpy as np

from flekta.analysis.dictionary_rows import Entry
from flekta.analysis.revision import revise
from flekta.arrays.ragged import objects
from flekta.text.analyses import Analysis
from flekta.text.conventions import Orthography
from flekta.text.documents import Documents


class UserDictionary:
    """An entry in lower case matches any letter case; `Most` matches only `Most` and `MOST`."""

    def __init__(self, entries: list[Entry], orthography: Orthography) -> None:
        self.entries = entries
        self._orthography = orthography
        self._exact = {f: Analysis(lemma, u, source="dictionary") for f, lemma, u in self.entries}
        self._in_capitals = {orthography.fold(form): entry for form, entry in self._exact.items()}

    @property
    def checksum(self) -> str:
        return hashlib.sha256(json.dumps(self.entries).encode()).hexdigest()

    def apply(self, documents: Documents) -> Documents:
        news = documents.per_form(self._look_up)
        return revise(documents, objects(news.values).astype(np.bool_).take(news.ids), news)

    def _look_up(self, spelling: str) -> Analysis | None:
        for form in (spelling, self._orthography.without_ending(spelling)):
            by_folded = self._in_capitals if form.isupper() else self._exact
            if entry := self._exact.get(form) or by_folded.get(self._orthography.fold(form)):
                return entry
        return None
