"""Finding the lexemes that the dictionary lacks, in a list of word frequencies.

A word is taken for a lemma if the other forms of one of its possible paradigms are in the list
too, about as often as they should be. `toronto`, `toronta` and `torontem` make a neuter noun,
and no masculine `toront`, which would be commoner than its other forms and is not there.
"""

from __future__ import annotations

import heapq
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from math import log, log1p
from statistics import median
from typing import NamedTuple

from flekta_czech.training.vocabulary.declensions import declensions_for
from flekta_czech.training.vocabulary.lexemes import Inflector, Paradigm, ParadigmCell, cells_of

# The dictionary's patterns for the adjectives and verbs that are still being coined.
_PATTERNS = {
    "ovat": ("PRIT_kupovat", "MIN_dělat/kupovat/mazat", "IMP_kupovat", "TRP_brát/dělat"),
    "nout": ("PRIT_tisknout", "MIN_tisknout", "MIN_minout", "IMP_tisknout", "TRP_minout"),
    "at": ("PRIT_dělat", "MIN_dělat/kupovat/mazat", "IMP_zkoumat", "TRP_brát/dělat"),
    "it": ("PRIT_prosit", "MIN_prosit", "IMP_prosit", "TRP_končit/třít"),
    **dict.fromkeys(("ský", "cký"), ("pražský",)),
    **dict.fromkeys(("ký", "hý", "rý"), ("dlouhý",)),
    "ý": ("mladý",),
    **dict.fromkeys(("ní", "cí"), ("jarní",)),
}
_POSSESSIVE = re.compile("(.+)ov([aoyě]|ým)")
_SHORTEST_LEMMA = 3
_RAREST_LEMMA = 2e-8

# Evidence is in natural logarithms. An attested form gives so much, by its length: short strings
# are in the list by chance.
_EVIDENCE_BY_LENGTH = (0, 0, 0, 1.0, 2.5, 3.5, 4.0)
_LEAST_EVIDENCE = 5.0
# What it adds that another source has the lemma, and that it has it with this gender.
_HINTED, _HINTED_GENDER = 3.0, 10.0
# What it takes away that a man's name lacks the forms that only men's names have.
_UNPROVEN_PERSON, _OF_MEN = 1.5, ("ovi", "ho", "mu")
# A form that another new lexeme has taken gives only this share: `Roberta` has two lemmas.
_SHARED = 0.3
# The logarithm of a form's frequency strays so far from the expected, as a rule. A form that
# falls short by `_MOST_SHORTFALL` times that is some other word.
_SPREAD, _MOST_SHORTFALL = 1.4, 2.0

# A noun with this share of its tokens in the plural's oblique cases is no name. One with hardly
# any is a name if it is common enough to tell. Any other is listed as both.
_COMMON_PLURAL, _NAME_PLURAL, _TELLING_FREQUENCY = 0.04, 0.003, 2e-6
_OBLIQUE_PLURAL = ("ů", "ům", "ám", "ech", "ích", "ách", "mi")


class Hint(NamedTuple):
    """A noun that another source has."""

    lemma: str  # In its own letter case.
    gender: str = ""  # As in declensions.txt.
    is_certain: bool = False  # Whether other genders are ruled out.


class LexemeFinder:
    """`known` forms belong to other lexemes, and are evidence for no new one.

    `foreign` words can be lemmas, but are no sign of inflection: `halle` is not `hall` declined.
    """

    def __init__(
        self,
        inflector: Inflector,
        frequencies: Mapping[str, float],
        known: Collection[str],
        foreign: Collection[str],
        hints: Collection[Hint],
    ) -> None:
        self._inflector, self._frequencies = inflector, frequencies
        self._new = frequencies.keys() - known
        self._inflected = self._new.difference(foreign)
        self._foreign = set(foreign)
        self._absent = min(frequencies.values()) / 2
        self._hints: dict[str, list[Hint]] = {}
        for hint in hints:
            self._hints.setdefault(hint.lemma.lower(), []).append(hint)
        self._taken: set[str] = set()

    def find(self) -> Iterator[Paradigm]:
        """The best attested paradigm takes its forms first."""
        guesses = list(self._guesses())
        queue = [(-self._evidence(guess), number) for number, guess in enumerate(guesses)]
        heapq.heapify(queue)
        while queue and -queue[0][0] >= _LEAST_EVIDENCE:
            earlier, number = heapq.heappop(queue)
            guess = guesses[number]
            evidence = self._evidence(guess)
            if evidence < -earlier:
                heapq.heappush(queue, (-evidence, number))
                continue
            self._taken.update(cell.form for cell in guess.cells)
            yield from self._accepted(guess)

    def _guesses(self) -> Iterator[Paradigm]:
        """Every paradigm of every word, if it explains some other word."""
        for word, frequency in self._frequencies.items():
            if frequency < _RAREST_LEMMA or len(word) < _SHORTEST_LEMMA:
                continue
            if self._is_no_lemma(word):
                continue
            if word in self._new and (patterns := _patterns_for(word)):
                yield from self._inflector.headwords(word, patterns)
            certain = {hint.gender for hint in self._hints.get(word, ()) if hint.is_certain}
            for declension in declensions_for(word):
                if certain and declension.gender not in certain:
                    continue
                if declension.gives_any(word, self._inflected):
                    forms = list(declension.decline(word))
                    singular = [(form, tag) for form, tag in forms if "nS" in tag]
                    yield Paradigm(word, "PROPN", cells_of(singular or forms, "PROPN"))
                    if singular and self._plural_frequency(forms):
                        yield Paradigm(word, "NOUN", cells_of(forms, "NOUN"))

    def _is_no_lemma(self, word: str) -> bool:
        """A possessive, or the English `Zambia` beside a commoner `Zambie`."""
        if owner := _POSSESSIVE.fullmatch(word):
            return f"{owner[1]}ovi" in self._frequencies
        czech = self._frequencies.get(word[:-1] + "e", 0)
        return word.endswith("ia") and czech > self._frequencies[word]

    def _evidence(self, guess: Paradigm) -> float:
        new = [cell for cell in guess.cells if cell.form in self._new]
        inflected = [c for c in new if c.form != guess.lemma and c.form in self._inflected]
        if not inflected or all(cell.form in self._taken for cell in new):
            return 0.0
        level = median(log(self._frequencies[cell.form] / cell.share) for cell in inflected)
        evidence = sum(self._of_form(cell, level, guess.lemma) for cell in guess.cells)
        if _gender_of(guess) == "M" and not any(c.form.endswith(_OF_MEN) for c in inflected):
            evidence -= _UNPROVEN_PERSON
        hints = self._hints_for(guess)
        if any(hint.gender for hint in hints):
            return evidence + _HINTED_GENDER
        return evidence + _HINTED * bool(hints)

    def _of_form(self, cell: ParadigmCell, level: float, lemma: str) -> float:
        frequency = self._frequencies.get(cell.form, self._absent)
        excess = (log(frequency / cell.share) - level) / _SPREAD
        is_new = cell.form in self._inflected
        if cell.form == lemma:
            is_new = is_new or lemma in self._foreign
        support = 0.0
        if is_new and excess > -_MOST_SHORTFALL:
            support = _EVIDENCE_BY_LENGTH[min(len(cell.form), len(_EVIDENCE_BY_LENGTH) - 1)]
            support *= _SHARED if cell.form in self._taken else 1
        # Foreign names often go uninflected, and other words add to the forms that they share.
        if cell.form == lemma:
            return support - min(excess, 0) ** 2
        if not is_new:
            excess = min(excess, 0)
        return support - 1.5 * log1p(excess**2 / 2)

    def _hints_for(self, guess: Paradigm) -> list[Hint]:
        if not (gender := _gender_of(guess)):
            return []
        return [hint for hint in self._hints.get(guess.lemma, ()) if hint.gender in ("", gender)]

    def _plural_frequency(self, forms: Sequence[tuple[str, str]]) -> float:
        plurals = {form for form, tag in forms if "nP" in tag and form.endswith(_OBLIQUE_PLURAL)}
        return sum(self._frequencies[form] for form in sorted(plurals) if form in self._new)

    def _accepted(self, guess: Paradigm) -> Iterator[Paradigm]:
        """The lexeme, and the words in use that derive from it."""
        if guess.upos in ("ADJ", "VERB"):
            yield guess
            derived = list(self._inflector.derived(guess.lemma, _patterns_for(guess.lemma)))
        else:
            cells, lemmas = guess.cells, self._spellings(guess)
            for lemma in lemmas:
                yield from self._noun(lemma, cells)
            cased = str.lower if lemmas[0].islower() else str.capitalize
            forms = [(cased(cell.form), tag) for cell in cells for tag in cell.tags]
            derived = list(self._inflector.possessives(forms))
        yield from (found for found in derived if any(c.form in self._new for c in found.cells))

    def _spellings(self, noun: Paradigm) -> list[str]:
        """Its lemma as a name, a common noun or both. The list has no capitals to tell."""
        hints = self._hints_for(noun)
        # The dictionary writes many a brand in lower case.
        if trusted := [hint.lemma for hint in hints if hint.gender or not hint.lemma.islower()]:
            return sorted(trusted)
        total = sum(self._frequencies.get(cell.form, 0) for cell in noun.cells)
        plural = self._plural_frequency([(cell.form, cell.tags[0]) for cell in noun.cells])
        if noun.upos == "NOUN" and plural >= _COMMON_PLURAL * total:
            return [noun.lemma]
        if not hints and total >= _TELLING_FREQUENCY and plural < _NAME_PLURAL * total:
            return [noun.lemma.capitalize()]
        return [noun.lemma.capitalize(), noun.lemma]

    def _noun(self, lemma: str, cells: Sequence[ParadigmCell]) -> Iterator[Paradigm]:
        if not lemma.islower():
            yield Paradigm(lemma, "PROPN", cells)
        elif lemma.endswith(("á", "ý")):  # What looks like a surname is otherwise an adjective.
            adjective = lemma[:-1] + "ý"
            yield from self._inflector.headwords(adjective, _patterns_for(adjective))
        else:
            yield Paradigm(lemma, "NOUN", cells)


def _gender_of(paradigm: Paradigm) -> str:
    """Empty unless it is a noun."""
    is_noun = paradigm.upos in ("NOUN", "PROPN")
    return paradigm.cells[0].tags[0].removeprefix("k1g")[0] if is_noun else ""


def _patterns_for(word: str) -> Sequence[str]:
    return next((names for ending, names in _PATTERNS.items() if word.endswith(ending)), ())
