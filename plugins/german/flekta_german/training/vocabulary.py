"""The list of tagged forms, with counts, from a bare dictionary and a list of frequencies."""

from __future__ import annotations

import random
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from typing import NamedTuple

from flekta.plugin import Analysis
from flekta_german.training import paradigms
from flekta_german.training.genders import Genders
from flekta_german.training.paradigms import Cell

# The pack has room for so many lexemes with tags, and so many lemmas without.
_LEXEMES, _BARE_LEMMAS = 55_000, 20_000
_WORDS_COUNTED = 20_000_000
_ROUNDS = 2
_NAMES = 4000
_NO_LEMMAS = ("ander", "selb", "weiter", "weiterer")  # The treebank has `anderer` and `weit`.
_OLD_SHARP_S = re.compile("ss(?=t|$)")  # Until 1996, `musste` was `mußte`.
# A name's genitive is this frequent beside the name.
_LEAST_GENITIVES, _MOST_GENITIVES = 0.01, 0.5


class Vocabulary(NamedTuple):
    listed: Counter[tuple[str, Analysis]]
    evidence: tuple[list[str], list[str]]  # Names, adverbs and whatever else has no paradigm.


def build_vocabulary(
    dictionary: Mapping[str, str],
    frequencies: Mapping[str, float],
    genders: Genders,
    function_words: Collection[str],
) -> Vocabulary:
    """Only forms that have a frequency are kept. `meine` counts for no verb, as a function word."""
    cells: dict[tuple[str, str, str], Cell] = {}
    bare: dict[str, list[str]] = {}
    for lemma, forms in _paradigms(dictionary).items():
        if lemma in _NO_LEMMAS or not any(f.lower() in frequencies for f in (lemma, f"{lemma}e")):
            continue
        tagged = list(_cells(lemma, forms, genders, frequencies))
        cells |= {cell[:3]: cell for cell in tagged if cell.form.lower() in frequencies}
        if not tagged and lemma.lower() in frequencies and lemma.lower() not in function_words:
            bare[lemma] = [form for form in forms if form.lower() in frequencies]

    for form in [cell.form for cell in cells.values() if "VerbForm=Part" in cell.feats]:
        # A bare participle is a verb's form, unless it is graded, as `bekannt` is.
        if f"{form}este" not in frequencies and f"{form}ste" not in frequencies:
            cells.pop((form, form, "ADJ"), None)
    open_words = {word: share for word, share in frequencies.items() if word not in function_words}
    shares, lexemes = _shares(list(cells.values()), open_words)
    kept = set(sorted(lexemes, key=lambda lexeme: -lexemes[lexeme])[:_LEXEMES])
    listed: Counter[tuple[str, Analysis]] = Counter()
    draw = random.Random(0)
    for cell, share in zip(cells.values(), shares, strict=True):
        if (cell.lemma, cell.upos) in kept:
            # Tags only teach the guesser of endings, so one for each form is enough.
            analysis = Analysis(cell.lemma, cell.upos, draw.choice(cell.feats))
            listed[cell.form, analysis] = max(1, round(share * _WORDS_COUNTED))
            if cell.upos == "VERB" and (old := _OLD_SHARP_S.sub("ß", cell.form)) != cell.form:
                listed[old, analysis] = 1

    lemmas = sorted(bare, key=lambda lemma: -frequencies[lemma.lower()])[:_BARE_LEMMAS]
    pairs = [(form, lemma) for lemma in lemmas for form in bare[lemma]]
    pairs += _names_in_genitive(dictionary, frequencies)
    return Vocabulary(listed, ([form for form, _ in pairs], [lemma for _, lemma in pairs]))


def _paradigms(dictionary: Mapping[str, str]) -> dict[str, list[str]]:
    """Each lemma's forms in its own letter case."""
    forms: defaultdict[str, list[str]] = defaultdict(list)
    for form, lemma in dictionary.items():
        if lemma.isalpha() and form.isalpha() and form[0].isupper() == lemma[0].isupper():
            # The dictionary has `Beamten` under `Beamte`, and that under `Beamter`.
            is_adjectival = lemma.endswith("e") and dictionary.get(lemma) == f"{lemma}r"
            forms[f"{lemma}r" if is_adjectival and lemma.istitle() else lemma].append(form)
    return forms


def _cells(
    lemma: str, forms: Sequence[str], genders: Genders, attested: Container[str]
) -> Iterator[Cell]:
    if lemma[0].isupper():
        if gender := genders.of(lemma, forms):
            yield from paradigms.noun_cells(lemma, forms, gender)
    elif paradigms.is_verb(lemma, forms):
        yield from paradigms.verb_cells(lemma, forms, attested)
    elif paradigms.is_adjective(forms):
        yield from paradigms.adjective_cells(lemma, forms)


def _names_in_genitive(
    dictionary: Collection[str], frequencies: Mapping[str, float]
) -> list[tuple[str, str]]:
    """`Merkels` and `Merkel`, for the commonest words that the dictionary lacks."""
    names = [
        word.title()
        for word, frequency in frequencies.items()
        if _LEAST_GENITIVES < frequencies.get(f"{word}s", 0) / frequency < _MOST_GENITIVES
        and len(word) > 2
        and not any(form in dictionary for form in (word, word.title(), f"{word}s".title()))
    ]
    return [(form, name) for name in names[:_NAMES] for form in (name, f"{name}s")]


def _shares(
    cells: Sequence[Cell], frequencies: Mapping[str, float]
) -> tuple[list[float], dict[tuple[str, str], float]]:
    """Divide each form's frequency among its lexemes, by how frequent their other forms are."""
    lexemes = dict.fromkeys(((cell.lemma, cell.upos) for cell in cells), 1.0)
    for _ in range(_ROUNDS):
        totals: defaultdict[str, float] = defaultdict(float)
        for cell in cells:
            totals[cell.form.lower()] += lexemes[cell.lemma, cell.upos]
        shares = [
            frequencies.get(form.lower(), 0) * lexemes[lemma, upos] / totals[form.lower()]
            for form, lemma, upos, _ in cells
        ]
        lexemes = dict.fromkeys(lexemes, 1 / _WORDS_COUNTED**2)
        for cell, share in zip(cells, shares, strict=True):
            lexemes[cell.lemma, cell.upos] += share
    return shares, lexemes
