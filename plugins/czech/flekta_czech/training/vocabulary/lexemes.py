"""Lexemes with all their forms: the dictionary's headwords, and the words derived from them."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from flekta_czech.training.participles import long_participle
from flekta_czech.training.vocabulary.slovnik import Inflected, Slovnik
from flekta_czech.training.vocabulary.tags import tag_weight

_SOFTENED = {"k": "c", "h": "z", "g": "z", "ch": "š", "r": "ř"}
_BEFORE_IN = {"k": "č", "r": "ř", "h": "ž", "g": "ž"}
# An adjective's ending, and that of its adverb, its comparative and its adverb's comparative.
_DEGREES = {
    "ský": ("sky", "štější", "štěji"),
    "cký": ("cky", "čtější", "čtěji"),
    "chý": ("še", "šší", "šeji"),
    "ký": ("ce", "čí", "čeji"),
    "hý": ("ze", "žší", "žeji"),
    "rý": ("ře", "řejší", "řeji"),
    **{f"{letter}ý": (f"{letter}e", f"{letter}ejší", f"{letter}eji") for letter in "lsz"},
    **{f"{letter}ý": (f"{letter}ě", f"{letter}ější", f"{letter}ěji") for letter in "bdmnptv"},
    "ní": ("ně", "nější", "něji"),
}
_DEGREE_ENDING = re.compile(f"({'|'.join(_DEGREES)})$")
_MAIN_SHARE = 0.06


class ParadigmCell(NamedTuple):
    """A form of a lexeme, in lower case, with every tag that it has there."""

    form: str
    tags: tuple[str, ...]
    share: float  # Of the lexeme's tokens, as is usual for such tags.

    @property
    def is_main(self) -> bool:
        """Whether a lexeme that is in use can hardly lack the form."""
        return self.share >= _MAIN_SHARE


class Paradigm(NamedTuple):
    lemma: str
    upos: str
    cells: Sequence[ParadigmCell]  # Only the main forms and those in use. The shares count all.


def cells_of(forms: Iterable[tuple[str, str]], upos: str) -> list[ParadigmCell]:
    tags: dict[str, tuple[str, ...]] = {}
    for form, tag in forms:
        tags[form] = (*tags.get(form, ()), tag)
    weighed = {form: _weighed(found, upos) for form, found in tags.items()}
    total = sum(weight for _, weight in weighed.values())
    return [
        ParadigmCell(form.lower(), usual, weight / total)
        for form, (usual, weight) in weighed.items()
        if weight
    ]


@cache
def _weighed(tags: tuple[str, ...], upos: str) -> tuple[tuple[str, ...], float]:
    """The distinct tags that have any weight, and its sum."""
    usual = tuple(tag for tag in dict.fromkeys(tags) if tag_weight(tag, upos))
    return usual, sum(tag_weight(tag, upos) for tag in usual)


def softened(stem: str) -> str:
    """`ruk` as in `ruce`."""
    return re.sub("(ch|[khgr])$", lambda match: _SOFTENED[match[0]], stem)


class Inflector:
    """Makes lexemes by the dictionary's patterns, and keeps the forms that are `attested`.

    `comparatives` has those that no rule gives, by adjective: `mladší` for `mladý`.
    """

    def __init__(
        self, slovnik: Slovnik, attested: Container[str], comparatives: Mapping[str, Sequence[str]]
    ) -> None:
        self._patterns, self._attested = slovnik.patterns, attested
        self._comparatives = comparatives
        self.participles: dict[str, str] = {}  # The verb of each passive participle so far.

    def attests(self, form: str) -> bool:
        return form in self._attested

    def headwords(self, lemma: str, patterns: Sequence[str]) -> Iterator[Paradigm]:
        """A lemma can be several lexemes: `editor` is a person and a program."""
        kinds: dict[str, list[Inflected]] = {}
        for inflected in self._forms(lemma, patterns):
            # A noun's gender belongs to the lexeme.
            kind = inflected.tag[:4] if inflected.tag.startswith("k1") else inflected.tag[:2]
            kinds.setdefault(kind, []).append(inflected)
        for kind, forms in kinds.items():
            if kind == "k5":
                active = [inflected for inflected in forms if "mN" not in inflected.tag]
                yield self.lexeme(lemma, "VERB", self._with_negation(active))
            elif kind == "k2":
                yield self._adjective(lemma, forms)
            else:
                yield self.lexeme(lemma, "NOUN" if lemma.islower() else "PROPN", forms)

    def derived(self, lemma: str, patterns: Sequence[str]) -> Iterator[Paradigm]:
        """What a headword regularly gives, whether or not anybody uses it."""
        forms = self._forms(lemma, patterns)
        if any(tag.startswith("k5") for _, tag in forms):
            yield from self._from_verb(lemma, forms)
        elif any(tag.startswith("k2") for _, tag in forms):
            yield from self._from_adjective(lemma)
        else:
            yield from self.possessives(forms)

    def possessives(self, noun: Iterable[tuple[str, str]]) -> Iterator[Paradigm]:
        """`otcův` from `otcovi`, and `matčin` from `matkou`."""
        for form, tag in noun:
            if tag == "k1gMnSc3" and form.endswith("ovi"):
                stem = form.removesuffix("ovi")
                if self._attests_any(stem.lower(), "ův ova ovo ovy ově ovu"):
                    yield self._possessive(stem + "ův", "otcův", "xP")
            elif tag == "k1gFnSc7" and form.endswith("ou"):
                stem = form.removesuffix("ou")
                lemma = stem[:-1] + _BEFORE_IN.get(stem[-1], stem[-1]) + "in"
                # A noun in `-ina` has neither of these forms.
                if self._attests_any(lemma.lower(), "ých ým"):
                    yield self._possessive(lemma, "matčin", "xF")

    def _possessive(self, lemma: str, pattern: str, mark: str) -> Paradigm:
        forms = [(form, tag + mark) for form, tag in self._forms(lemma, [pattern])]
        return self.lexeme(lemma, "ADJ", forms)

    def lexeme(self, lemma: str, upos: str, forms: Iterable[tuple[str, str]]) -> Paradigm:
        cells = cells_of(forms, upos)
        kept = [cell for cell in cells if cell.form in self._attested or cell.is_main]
        return Paradigm(lemma, upos, kept)

    def _forms(self, lemma: str, patterns: Sequence[str]) -> list[Inflected]:
        return [inflected for name in patterns for inflected in self._patterns[name].inflect(lemma)]

    def _adjective(self, lemma: str, forms: Sequence[tuple[str, str]]) -> Paradigm:
        forms = self._with_negation(forms)
        for comparative in (_graded(lemma, 1), *self._comparatives.get(lemma, ())):
            if comparative in self._attested or f"nej{comparative}" in self._attested:
                for form, tag in self._forms(comparative, ["jarní"]):
                    forms += [(form, tag + "d2"), ("nej" + form, tag + "d3")]
        return self.lexeme(lemma, "ADJ", forms)

    def _from_adjective(self, lemma: str) -> Iterator[Paradigm]:
        if adverb := _graded(lemma, 0):
            comparative = _graded(lemma, 2)
            forms = self._with_negation([(adverb, "k6")])
            forms += [(comparative, "k6d2"), ("nej" + comparative, "k6d3")]
            yield self.lexeme(adverb, "ADV", forms)
        for quality in (lemma[:-1] + "ost", f"ne{lemma[:-1]}ost"):
            if quality in self._attested:
                yield from self.headwords(quality, ["kost"])

    def _from_verb(self, verb: str, forms: Sequence[Inflected]) -> Iterator[Paradigm]:
        for form, tag in forms:
            if tag == "k5mIp3nP":
                yield from self._declined(form + "cí", "jarní", "xA")
            elif tag == "k5mNgMnS" and (adjective := long_participle(form, negated=False)):
                self.participles[adjective] = verb
                short = [(form + ending, f"k2xS{ending}") for ending in ("", "a", "o", "i", "y")]
                yield self.lexeme(adjective, "ADJ", self._with_negation(short))
                yield from self._declined(adjective, "mladý")
                for noun in (form + "í", f"ne{form}í"):
                    if noun in self._attested:
                        yield from self.headwords(noun, ["stavení"])

    def _declined(self, adjective: str, pattern: str, mark: str = "") -> Iterator[Paradigm]:
        if self._attests_any(adjective[:-1], "í ý á é ých ou"):
            forms = [(form, tag + mark) for form, tag in self._forms(adjective, [pattern])]
            yield self._adjective(adjective, forms)

    def _attests_any(self, stem: str, endings: str) -> bool:
        """Most derived words do not exist, and a few forms tell that sooner than all of them."""
        return any(stem + ending in self._attested for ending in endings.split())

    @staticmethod
    def _with_negation(forms: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
        return [*forms, *(("ne" + form, tag + "eN") for form, tag in forms)]


def _graded(adjective: str, column: int) -> str:
    """One of the three words of `_DEGREES`, or nothing."""
    match = _DEGREE_ENDING.search(adjective)
    return adjective[: match.start()] + _DEGREES[match[0]][column] if match else ""


def dictionary_lexemes(
    inflector: Inflector, headwords: Mapping[str, Sequence[str]]
) -> list[Paradigm]:
    """A derived word counts only if it has a form in use that no headword has.

    So the adjective `daný` gives no adverb `daně`, which is a form of `daň`.
    """
    lexemes = [found for item in headwords.items() for found in inflector.headwords(*item)]
    taken = {cell.form for lexeme in lexemes for cell in lexeme.cells}
    derived = {
        (lexeme.lemma, lexeme.cells[0].tags): lexeme
        for item in headwords.items()
        for lexeme in inflector.derived(*item)
        if any(cell.form not in taken and inflector.attests(cell.form) for cell in lexeme.cells)
    }
    return [*lexemes, *derived.values()]
