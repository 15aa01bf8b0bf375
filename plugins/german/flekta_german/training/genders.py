"""A noun's gender, which the dictionary lacks."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping

MASCULINE, FEMININE, NEUTER = "Masc", "Fem", "Neut"

_SHORTEST_HEAD, _SHORTEST_MODIFIER = 3, 3
_ENDINGS = {
    FEMININE: ("ung", "heit", "keit", "schaft", "ion", "tät", "ik", "ei", "ie", "ur", "enz", "anz"),
    NEUTER: ("chen", "lein", "um", "ment", "nis", "ing", "ett", "at", "o", "il", "ol", "ma"),
}
# Masculine nouns such as `Student` have no `-s` in the genitive either.
_WEAK_ENDINGS = ("ist", "ent", "ant", "oge", "at", "et", "ot", "aut", "af", "oph", "nom", "and")


class Genders:
    def __init__(self, seen: Iterable[tuple[str, str]], listed: Mapping[str, str]) -> None:
        """`seen` has the lemma and gender of each noun in the treebank."""
        counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for lemma, gender in seen:
            counts[lemma.lower()][gender] += 1
        self._known = {lemma: own.most_common(1)[0][0] for lemma, own in counts.items()}
        self._known |= {lemma.lower(): gender for lemma, gender in listed.items()}

    def of(self, lemma: str, forms: Collection[str]) -> str | None:
        """`None` for what may be a name, as its forms are at most `Peter` and `Peters`."""
        if known := self._known.get(lemma.lower()):
            return known
        has_s = f"{lemma}s" in forms or f"{lemma}es" in forms or f"{lemma}ses" in forms
        head = self._of_head(lemma.lower())
        if head and (head == FEMININE) != has_s:
            return head
        if not has_s and lemma.endswith(_ENDINGS[FEMININE]) and len(lemma) > 6:
            return FEMININE
        if set(forms) <= {lemma, f"{lemma}s"}:
            return None
        if not has_s:
            return MASCULINE if lemma.endswith((*_WEAK_ENDINGS, "s")) else head or FEMININE
        is_neuter = lemma.endswith(_ENDINGS[NEUTER]) and not lemma.endswith("ling")
        return NEUTER if is_neuter or lemma.startswith("Ge") else MASCULINE

    def _of_head(self, compound: str) -> str | None:
        """That of the longest known noun that the word ends in."""
        for start in range(_SHORTEST_MODIFIER, len(compound) - _SHORTEST_HEAD + 1):
            if gender := self._known.get(compound[start:]):
                return gender
        return None
