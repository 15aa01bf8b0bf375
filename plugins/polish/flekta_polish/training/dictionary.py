"""The readings of words in Morfeusz's dictionary, and those that `data/words.txt` adds."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import morfeusz2

from flekta_polish.training.conventions import DATA, rows_of
from flekta_polish.training.tags import WORD_CLASSES

# The dictionary's labels for archaic, dated, rare, dialectal and poetic words and forms.
_RARE_LABELS = frozenset(("daw.", "arch.", "przest.", "rzad.", "gwar.", "reg.", "poet."))
# These may bear a clitic, as `żebyś`, `doń` and `chodźże` do. Such a word is read as its host.
_HOSTS = frozenset(("comp", "conj", "part", "prep", "impt"))
_FINITE = "fin", "praet", "cond", "impt"


class Reading(NamedTuple):
    lexeme: str  # The lemma, and after a colon what tells it from its homonyms: `kot:Sm2`.
    tag: str  # Dots join the values that a field may have: `subst:sg:gen.acc:m2`.
    is_rare: bool = False

    @property
    def word_class(self) -> str:
        return self.tag.partition(":")[0]


def dictionary_credit() -> str:
    """The BSD licence asks that its whole text go with the pack."""
    morfeusz = morfeusz2.Morfeusz(generate=False)
    terms = " ".join(morfeusz.dict_copyright().split())
    return f"The dictionary of Morfeusz 2, {morfeusz.dict_id()}: BSD-2-Clause. {terms}"


def look_up(words: Iterable[str]) -> dict[str, list[Reading]]:
    """The words are in lower case, and get the readings of names too."""
    morfeusz = morfeusz2.Morfeusz(
        generate=False, praet="composite", case_handling=morfeusz2.IGNORE_CASE
    )
    return {word: found for word in words if (found := _readings(morfeusz, word))}


def _readings(morfeusz: morfeusz2.Morfeusz, word: str) -> list[Reading]:
    segments = list(_first_segments(morfeusz, word))
    readings = [reading for form, reading in segments if form == word]
    hosts = [reading for form, reading in segments if form != word and reading.word_class in _HOSTS]
    if all(reading.is_rare for reading in readings):
        readings += hosts
    if word.endswith("o"):  # The dictionary has `czarno` as an adjective only before a hyphen.
        in_compound = _first_segments(morfeusz, f"{word}-biały")
        readings += [r for form, r in in_compound if form == word and r.word_class == "adja"]
    return readings


def _first_segments(morfeusz: morfeusz2.Morfeusz, text: str) -> Iterator[tuple[str, Reading]]:
    for start, _, (form, lexeme, tag, _, labels) in morfeusz.analyse(text):
        word_class = tag.partition(":")[0]
        # Its abbreviations would make `mi` the Book of Micah. `data/words.txt` has the usual ones.
        if start == 0 and word_class in WORD_CLASSES and word_class != "brev":
            is_rare = any(not _RARE_LABELS.isdisjoint(label.split(",")) for label in labels)
            yield form, Reading(lexeme, tag, is_rare or _gives_way(lexeme, tag))


def _gives_way(lexeme: str, tag: str) -> bool:
    """Whether the dictionary has this reading beside one that the treebank prefers."""
    lemma = lexeme.partition(":")[0]
    if lemma == "wielki":  # `większy` is `duży`.
        return tag.endswith(("com", "sup"))
    if lemma in ("gotów", "rad"):
        return tag.startswith("winien")
    return lemma in ("patrzyć", "mleć")  # `patrzy` is `patrzeć`, and `mieli` is `mieć`.


def conjugations(readings: Mapping[str, Sequence[Reading]], verb_count: int) -> list[str]:
    """Every finite form of the first verbs. No list has `pomoglibyśmy`, and no ending tells it."""
    verbs = (r.lexeme for options in readings.values() for r in options if r.word_class == "inf")
    morfeusz = morfeusz2.Morfeusz(analyse=False, praet="composite")
    return [
        form
        for verb in islice(verbs, verb_count)
        for form, _, tag, _, labels in morfeusz.generate(verb)
        if tag.startswith(_FINITE) and not labels
    ]


def own_readings() -> dict[str, list[Reading]]:
    readings = defaultdict(list)
    for tag, *words in rows_of(DATA / "words.txt"):
        for word in words:
            form, _, lemma = word.partition("/")
            readings[form].append(Reading(lemma or form, tag))
    return readings
