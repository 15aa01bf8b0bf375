"""The derived words that count as listed, and so are lemmas: `uygulama`, `satış`, `bulun`.

Words that anybody may coin need no entry; `lexicon/coinage.py` has their suffixes.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from flekta_turkish.building.lexicon.coinage import Entries, HeadwordEntry
from flekta_turkish.building.lexicon.derivations import ListedWord, find_derivations
from flekta_turkish.building.lexicon.morphotactics import read_table
from flekta_turkish.building.lexicon.phonology import sound_after, spell
from flekta_turkish.building.lexicon.stems import Root
from flekta_turkish.building.listing import chains_of, list_readings
from flekta_turkish.morphology.automaton import UNSEEN
from flekta_turkish.morphology.lexicon import FIRST_LISTED, RootLexicon

_VERBAL_NOUNS = ("Noun+Inf2", "Noun+Inf3")  # In -mA and in -Iş.
_IN_CLAUSE = "^DB+Noun+Inf2+A3sg+Pnon+Dat"  # One of the groups for which `heads_clause` holds.
_RAREST_IN_LIST = 1e-6  # The list of frequencies ends here.
# From these frequencies on a word counts as listed. A causative's is that of all its forms.
_COMMON_IN_MA, _COMMON_IN_IS, _COMMON_CAUSATIVE = 3e-6, 1.5e-5, 2e-5
# Beside its infinitive, a noun in -mA is common by itself (`yükleme`) or in the plural.
_NOUN_BY_BARE_USE, _NOUN_BY_PLURALS = 2, 0.25
# It stays a noun in the forms that end clauses if it is common in the plural and the locative
# (`uygulama`), or very common by itself and rare in those forms (`depolama`).
_FIRM_BY_PLURALS, _FIRM_BY_BARE_USE, _FIRM_BY_CLAUSES = 2, 4, 0.45
_COMMANDS_PER_POLITE = 3  # `unutma` is also a command, about so often for each `unutmayın`.


def list_headwords(
    lexicon: RootLexicon,
    roots: Sequence[Root],
    dictionary: Sequence[Root],
    frequencies: Mapping[str, float],
) -> Entries:
    """`dictionary` also has the derived words that are no roots of the lexicon."""
    listed = [root for root in (*dictionary, *roots) if root.pos != "Name"]
    words = {ListedWord(root.spelling, root.pos == "Verb") for root in listed}
    words = {word for word in words if not _is_mostly_verb(word, frequencies)}
    words |= {*_common_verbal_nouns(frequencies), *_common_causatives(lexicon, frequencies)}
    words.update(_irregular_agents(roots))
    firm_nouns = set()
    for kind, *spellings in read_table("headwords.txt"):
        if kind == "passive":
            words -= {ListedWord(spelling, True) for spelling in spellings}
        elif kind == "noun":
            words |= {ListedWord(spelling, False) for spelling in spellings}
            firm_nouns.update(spellings)

    entries = _root_headwords(lexicon, roots)
    entries |= _hidden_passives(lexicon, roots, words)
    in_clause = lexicon.group_tags.index(_IN_CLAUSE)
    for reading in find_derivations(lexicon, words):
        _, _, derivations, chains = reading.groups
        if derivations[-1] not in _VERBAL_NOUNS:
            # The listed `adli` can be cut as `ad-li`, but what `ad` coins is the commoner `adlı`.
            is_coined = len(reading.lemma) == len(reading.form)
            is_rarer = frequencies.get(reading.form, 0) < frequencies.get(reading.lemma, 0)
            if reading.lemma != reading.form and not (is_coined and is_rarer):
                entries[reading.root, chains[-1]] = HeadwordEntry(reading.form)
            continue
        entries[reading.root, chains[-1]] = HeadwordEntry(reading.form, "NOUN")
        is_firm = reading.form in firm_nouns or _is_firm_noun(reading.form, frequencies)
        if derivations[-1] == "Noun+Inf2" and is_firm:
            (chain,) = chains_of(lexicon, [in_clause], chains[-2])
            entries[reading.root, chain] = HeadwordEntry(reading.form, "NOUN")
    return entries


def _root_headwords(lexicon: RootLexicon, roots: Sequence[Root]) -> Entries:
    """The roots that are not spelt as their headwords: `zeytinyağ`, `mu`."""
    headwords = {
        number: root.headword for number, root in enumerate(roots, FIRST_LISTED) if root.headword
    }
    variants = {
        spelling: spellings[0]
        for kind, *spellings in read_table("headwords.txt")
        if kind == "variants"
        for spelling in spellings[1:]
    }
    entries = {}
    for reading in list_readings(lexicon, sorted({*headwords.values(), *variants})).readings:
        is_variant = reading.stem == reading.form and reading.form in variants
        word = variants[reading.form] if is_variant else headwords.get(reading.root)
        if word and reading.root >= FIRST_LISTED:
            entries[reading.root, reading.groups.chains[0]] = HeadwordEntry(word)
    return entries


def _hidden_passives(
    lexicon: RootLexicon, roots: Sequence[Root], words: set[ListedWord]
) -> Entries:
    """`gözlendi` can be cut as `göz-len-di`, but it is the plain passive of `gözle`."""
    verbs = [root.spelling for root in roots if root.pos == "Verb"]
    passives = {
        ListedWord(verb + "n", True) for verb in verbs if verb.endswith(("la", "le"))
    } - words
    return {
        (reading.root, reading.groups.chains[-1]): HeadwordEntry(reading.form.removesuffix("n"))
        for reading in find_derivations(lexicon, passives)
        if reading.groups.derivations[-1] == "Verb+Acquire"
    }


def _irregular_agents(roots: Sequence[Root]) -> Iterator[ListedWord]:
    """The agent nouns that cannot be coined by adding to their root: `gidici`, `yiyici`."""
    for root in roots:
        for stem in root.stems() if root.pos == "Verb" else ():
            sound = stem.points[0].sound
            if stem.letters != root.spelling and sound.needs:
                yield from (
                    ListedWord(stem.letters + end, False) for end, _ in spell("(y)IcI", sound)
                )


def _common_causatives(
    lexicon: RootLexicon, frequencies: Mapping[str, float]
) -> Iterator[ListedWord]:
    """The dictionaries leave out `değiştir` and `başlat`, because they can be derived."""
    infinitives = [word for word in frequencies if word.endswith(("mak", "mek"))]
    verbs = {ListedWord(infinitive[:-3], True) for infinitive in infinitives}
    spellings = {
        (reading.root, reading.groups.chains[-1]): reading.form
        for reading in find_derivations(lexicon, verbs)
        if reading.groups.derivations[-1] == "Verb+Caus"
    }
    uses = {
        (spellings[reading.root, chain], reading.form)
        for reading in list_readings(lexicon, list(frequencies)).readings
        for chain in reading.groups.chains
        if (reading.root, chain) in spellings and reading.cost <= UNSEEN
    }
    totals: dict[str, float] = defaultdict(float)
    for verb, form in sorted(uses):
        totals[verb] += frequencies[form]
    return (ListedWord(verb, True) for verb, total in totals.items() if total >= _COMMON_CAUSATIVE)


def _common_verbal_nouns(frequencies: Mapping[str, float]) -> Iterator[ListedWord]:
    """The dictionaries leave out most nouns in -mA and -Iş, because they can be derived."""
    for word, frequency in frequencies.items():
        if word.endswith("ş") and frequency >= _COMMON_IN_IS:
            yield ListedWord(word, False)
        elif word.endswith(("ma", "me")) and frequency >= _COMMON_IN_MA:
            is_common_bare = _bare_use(word, frequencies) >= _NOUN_BY_BARE_USE
            if is_common_bare or _plural_use(word, frequencies) >= _NOUN_BY_PLURALS:
                yield ListedWord(word, False)


def _is_mostly_verb(word: ListedWord, frequencies: Mapping[str, float]) -> bool:
    """Dictionaries list `dondurma` and `yapma` alike, but the second is rarely meant as a noun."""
    is_common = word.spelling.endswith(("ma", "me")) and word.spelling + "k" in frequencies
    return is_common and not word.is_verb and _bare_use(word.spelling, frequencies) < 1


def _is_firm_noun(noun: str, frequencies: Mapping[str, float]) -> bool:
    clauses = _frequency(noun, ("sI", "sInI", "yA", "yI"), frequencies)
    is_mostly_bare = clauses <= _FIRM_BY_CLAUSES * frequencies.get(noun, 0)
    if _bare_use(noun, frequencies) >= _FIRM_BY_BARE_USE and is_mostly_bare:
        return True
    return _plural_use(noun, frequencies) >= _FIRM_BY_PLURALS


def _plural_use(noun: str, frequencies: Mapping[str, float]) -> float:
    """How much commoner the forms that only a noun takes are than its infinitive."""
    plurals = _frequency(noun, ("lAr", "lArIn", "lArdA", "lArA", "dA"), frequencies)
    return plurals / frequencies.get(noun + "k", _RAREST_IN_LIST)


def _bare_use(noun: str, frequencies: Mapping[str, float]) -> float:
    """How much commoner the noun is than its infinitive."""
    commands = _COMMANDS_PER_POLITE * _frequency(noun, ("yIn",), frequencies)
    return (frequencies.get(noun, 0) - commands) / frequencies.get(noun + "k", _RAREST_IN_LIST)


def _frequency(noun: str, endings: Sequence[str], frequencies: Mapping[str, float]) -> float:
    sound = sound_after(noun)
    forms = (noun + letters for ending in endings for letters, _ in spell(ending, sound))
    return sum(frequencies.get(form, 0) for form in forms)
