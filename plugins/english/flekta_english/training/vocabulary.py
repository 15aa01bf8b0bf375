"""Tagged forms from the project's own lists, and the paradigms that a frequency list attests."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from flekta.plugin import Analysis

_DATA = Path(__file__).parent / "data"
_WORDS_COUNTED = 20_000_000
_LEAST_FREQUENCY = 1e-7
# A form belongs to a paradigm if it is at least this frequent beside its sibling.
_LEAST_RATIO = 0.02

_SINGULAR, _PLURAL = "Number=Sing", "Number=Plur"
_INFINITIVE = "VerbForm=Inf"
_THIRD_PERSON = "Mood=Ind|Number=Sing|Person=3|Tense=Pres|VerbForm=Fin"
_PAST = "Mood=Ind|Number=Sing|Person=3|Tense=Past|VerbForm=Fin"
_PAST_PARTICIPLE = "Tense=Past|VerbForm=Part|Voice=Pass"
_PRESENT_PARTICIPLE = "Tense=Pres|VerbForm=Part"

_MUST_DOUBLE = re.compile("[^aeiou]*(?:qu)?[aeiouy][^aeiouwxy]")  # `hop` gives `hopped`.
_MAY_DOUBLE = re.compile(".*[aeiouy][^aeiouwxy]")  # `refer` gives `referred`.
_Entry = tuple[str, Analysis]


class Vocabulary:
    def __init__(self, frequencies: Mapping[str, float], function_words: Collection[str]) -> None:
        self._frequencies = frequencies
        self._function_words = function_words

    def listed(self) -> Counter[_Entry]:
        """Each form shares its frequency among its readings."""
        own = [*self._own_words(), *self._irregular_verbs()]
        settled = {form.lower() for form, analysis in own if analysis.upos != "VERB"}
        settled.update(self._function_words)
        regular = [entry for entry in self._regular_forms() if entry[0] not in settled]
        entries = [entry for entry in dict.fromkeys([*own, *regular]) if self._frequency(entry[0])]
        readings = Counter(form.lower() for form, _ in entries)
        listed: Counter[_Entry] = Counter()
        for form, analysis in entries:
            count = _WORDS_COUNTED * self._frequency(form) / readings[form.lower()]
            listed[form, analysis] = max(1, round(count))
        return listed

    def _frequency(self, word: str) -> float:
        return self._frequencies.get(word.lower(), 0)

    def _own_words(self) -> Iterator[_Entry]:
        upos = feats = ""
        for line in _lines("words.txt"):
            if line.startswith("["):
                upos, _, feats = line.strip("[]").partition(" ")
                continue
            for item in line.split():
                form, _, lemma = item.partition("/")
                yield form, Analysis(lemma or form, upos, feats)
                if lemma and feats == _PLURAL:
                    yield lemma, Analysis(lemma, upos, _SINGULAR)

    def _irregular_verbs(self) -> Iterator[_Entry]:
        for line in _lines("verbs.txt"):
            for verb in line.split():
                bases, pasts, participles = (part.split(",") for part in verb.split("/"))
                base, *prefixes = bases
                for prefix in ("", *prefixes):
                    yield from self._verb(
                        prefix + base,
                        [prefix + past for past in pasts],
                        [prefix + participle for participle in participles],
                    )

    def _verb(self, base: str, pasts: list[str], participles: list[str]) -> Iterator[_Entry]:
        slots = {
            _INFINITIVE: [base],
            _THIRD_PERSON: [self._with_s(base)],
            _PAST: pasts,
            _PAST_PARTICIPLE: participles,
            _PRESENT_PARTICIPLE: self._with_ending(base, "ing"),
        }
        for feats, forms in slots.items():
            yield from ((form, Analysis(base, "VERB", feats)) for form in forms)

    def _regular_forms(self) -> Iterator[_Entry]:
        for word, frequency in self._frequencies.items():
            is_candidate = len(word) > 2 and word.isalpha() and word not in self._function_words
            if frequency >= _LEAST_FREQUENCY and is_candidate:
                yield from self._as_verb(word)
                yield from self._as_noun(word)
                yield from self._as_adjective(word)
                yield from self._as_participial_adjective(word)

    def _as_verb(self, base: str) -> Iterator[_Entry]:
        """A verb has both `-ed` and `-ing`, and no likelier spelling of its base."""
        pasts = self._with_ending(base, "ed")
        past = sum(map(self._frequency, pasts))
        present = sum(map(self._frequency, self._with_ending(base, "ing")))
        if min(past, present, self._frequency(base)) <= _LEAST_RATIO * max(past, present):
            return
        rivals = base.removesuffix("e"), f"{base}e", base[:-1], base + base[-1]
        for rival in rivals:
            shares_past = rival != base and pasts[0] in self._with_ending(rival, "ed")
            if shares_past and self._fit(rival) > self._fit(base):
                return
        yield from self._verb(base, pasts, pasts)

    def _fit(self, base: str) -> float:
        """`unite` beats `unit`, though it is rarer: words in `-e` are seldom names or slips."""
        fit = min(self._frequency(base), self._frequency(self._with_s(base)) / _LEAST_RATIO)
        is_e_in_plural = self._with_s(base) == self._with_s(base.removesuffix("e"))
        return 10 * fit if base.endswith("e") and not is_e_in_plural else fit

    def _as_noun(self, base: str) -> Iterator[_Entry]:
        plural = self._with_s(base)
        frequency, of_plural = self._frequency(base), self._frequency(plural)
        rival = base.removesuffix("e") if base.endswith("e") else f"{base}e"  # `box`, `boxe`
        is_outdone = self._with_s(rival) == plural and self._frequency(rival) > frequency
        least = _LEAST_RATIO / 10 * frequency if base.endswith("ing") else _LEAST_RATIO * frequency
        is_balanced = least < of_plural < frequency / _LEAST_RATIO
        is_plural = base.endswith("s") and not base.endswith("ss")
        if is_balanced and not is_outdone and not is_plural:
            yield base, Analysis(base, "NOUN", _SINGULAR)
            yield plural, Analysis(base, "NOUN", _PLURAL)

    def _as_participial_adjective(self, word: str) -> Iterator[_Entry]:
        """`surprising` has `surprisingly`, and `armed` has `unarmed`."""
        if not word.endswith(("ed", "ing")):
            return
        derived = self._frequency(f"{word}ly") + self._frequency(f"un{word}")
        is_negated = word.startswith("un") and self._frequency(word[2:]) > self._frequency(word)
        if is_negated or derived > _LEAST_RATIO * self._frequency(word):
            yield word, Analysis(word, "ADJ", "Degree=Pos")

    def _as_adjective(self, base: str) -> Iterator[_Entry]:
        """`-er` also makes nouns, so an adjective must have `-est` too."""
        comparatives, superlatives = self._with_ending(base, "er"), self._with_ending(base, "est")
        if not comparatives or not superlatives:
            return
        comparative, superlative = map(self._frequency, (comparatives[0], superlatives[0]))
        is_derived = any(map(self._frequency, (f"{base}ness", f"{base[:-1]}iness")))
        is_balanced = _LEAST_RATIO * comparative < superlative < self._frequency(base)
        if is_derived and is_balanced and comparative > _LEAST_RATIO * superlative:
            yield base, Analysis(base, "ADJ", "Degree=Pos")
            yield comparatives[0], Analysis(base, "ADJ", "Degree=Cmp")
            yield superlatives[0], Analysis(base, "ADJ", "Degree=Sup")

    def _with_s(self, base: str) -> str:
        if re.search("[^aeiou]y$", base):
            return f"{base[:-1]}ies"
        takes_e = base.endswith(("s", "x", "z", "ch", "sh", "go", "do"))
        return f"{base}es" if takes_e else f"{base}s"

    def _with_ending(self, base: str, ending: str) -> list[str]:
        """The attested spellings, the commonest first: `traveled` and `travelled`."""
        if ending == "ing" and base.endswith("ie"):
            stems = [f"{base[:-2]}y"]
        elif base.endswith("e"):
            stems = [base if ending == "ing" and base.endswith(("ee", "oe", "ye")) else base[:-1]]
        elif ending != "ing" and re.search("[^aeiou]y$", base):
            stems = [f"{base[:-1]}i"]
        elif _MUST_DOUBLE.fullmatch(base):
            stems = [base + base[-1]]
        elif _MAY_DOUBLE.fullmatch(base):
            stems = [base, base + ("k" if base.endswith("c") else base[-1])]
        else:
            stems = [base]
        forms = sorted((stem + ending for stem in stems), key=self._frequency, reverse=True)
        least = _LEAST_RATIO * self._frequency(forms[0])
        return [form for form in forms if self._frequency(form) > least]


def _lines(name: str) -> list[str]:
    lines = (_DATA / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]
