"""Bringing the word lists to one spelling, and finding the words that need no respelling."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping

from flekta_german.spelling import by_rule

_SHORTEST_PART = 4


def words_as_typed(dictionary: Collection[str], frequencies: Mapping[str, float]) -> list[str]:
    """The words that the rules would change, though the lists speak for them as they are."""
    known = {form.lower() for form in dictionary}

    def is_right(word: str) -> bool:
        respelled = by_rule(word)
        if respelled == word or respelled in known:
            return False
        # wordfreq writes `ss` for `ß`, and the dictionary has Swiss spellings. Neither tells.
        if respelled.casefold() == word.casefold():
            return "sss" not in word and _is_joined_at_double_s(word, known)
        rival = frequencies.get(respelled.casefold(), 0)
        return word in known or frequencies.get(word, 0) > rival

    return sorted(word for word in {*known, *frequencies} if word.isalpha() and is_right(word))


def _is_joined_at_double_s(word: str, known: Collection[str]) -> bool:
    """As `Ausweis` and `Schein` are."""
    places = range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
    return any(
        word[:place] in known and word[place:] in known
        for place in places
        if word[place - 1 : place + 1] == "ss" and "ß" not in by_rule(word[place:])
    )


def respelled_frequencies(
    frequencies: Mapping[str, float], as_typed: Collection[str]
) -> dict[str, float]:
    """`für` gets the share of `fuer` too, and `straße` that of `strasse`."""
    respelled: defaultdict[str, float] = defaultdict(float)
    for word, frequency in frequencies.items():
        if word.isalpha():
            respelled[word if word in as_typed else by_rule(word)] += frequency
    return dict(respelled)
