"""Today's vocabulary: the dictionary's words and those that it lacks, with counts from wordfreq."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from flekta.plugin import Analysis, strip_diacritics
from flekta_czech.training.conventions import parse, rows_of
from flekta_czech.training.vocabulary.lexemes import (
    Inflector,
    Paradigm,
    ParadigmCell,
    cells_of,
    dictionary_lexemes,
)
from flekta_czech.training.vocabulary.slovnik import Slovnik
from flekta_czech.training.vocabulary.unlisted import Hint, LexemeFinder
from flekta_czech.training.vocabulary.usage import expected_counts

Counts = Counter[tuple[str, Analysis]]

# The verse's tags are a program's, so a word counts as settled only with so many tokens there.
_SETTLED_FORM, _SETTLED_NOUN = 3, 12
_OPEN_CLASSES = ("NOUN", "PROPN", "ADJ", "VERB")
# Shorter foreign words are mostly acronyms, and rarer ones are not worth their room in the pack.
_SHORTEST_FOREIGN, _RAREST_FOREIGN = 4, 6e-8
_COMPARATIVE_ENDINGS = ("ší", "čí")


class ModernWords(NamedTuple):
    counts: Counts
    participles: Mapping[str, str]  # The verb of each passive participle.


def modern_vocabulary(
    slovnik: Slovnik, frequencies: Mapping[str, float], english: Mapping[str, float], tagged: Counts
) -> ModernWords:
    """`tagged` counts the words of the other sources, which tell what needs no explaining."""
    frequencies = {word: share for word, share in frequencies.items() if word.isalpha()}
    inflector = Inflector(slovnik, frequencies, _comparatives(tagged))
    lexemes = dictionary_lexemes(inflector, _trusted_headwords(slovnik, tagged))
    lexemes += _indeclinable_nouns()
    known = {cell.form for lexeme in lexemes for cell in lexeme.cells} | _other_words(tagged)
    known -= {hint.lemma.lower() for hint in _own_nouns()}
    known |= _typed_without_diacritics(frequencies)
    hints = [*_own_nouns(), *_tagged_nouns(tagged)]
    hints += [Hint(lemma) for lemma in slovnik.unclassified if not lemma.isupper()]
    foreign = [word for word, share in frequencies.items() if english.get(word, 0) > share]
    lexemes += LexemeFinder(inflector, frequencies, known, foreign, _first_hints(hints)).find()
    lexemes += _undeclined(foreign, frequencies, known, lexemes)
    lexemes += _closed_classes(tagged)
    return ModernWords(expected_counts(lexemes, frequencies), inflector.participles)


def _comparatives(tagged: Counts) -> dict[str, list[str]]:
    lemmas: dict[str, Counter[str]] = defaultdict(Counter)
    for (form, analysis), count in tagged.items():
        is_graded = "Degree=Cmp" in analysis.feats or "Degree=Sup" in analysis.feats
        is_negated = "Polarity=Neg" in analysis.feats
        if is_graded and not is_negated and form.endswith(_COMPARATIVE_ENDINGS):
            lemmas[form.lower().removeprefix("nej")][analysis.lemma] += count
    found: dict[str, list[str]] = {}
    for comparative, counts in lemmas.items():
        found.setdefault(counts.most_common(1)[0][0], []).append(comparative)
    return found


def _trusted_headwords(slovnik: Slovnik, tagged: Counts) -> dict[str, list[str]]:
    """Without the dictionary's comparatives, negated adjectives and spoken spellings."""
    lemmas = {analysis.lemma for _, analysis in tagged}
    headwords = {}
    for lemma, patterns in slovnik.headwords.items():
        is_adjective = any(name in ("mladý", "jarní", "pražský", "dlouhý") for name in patterns)
        is_negated = lemma.startswith("ne") and lemma[2:] in slovnik.headwords
        is_inflected = is_negated or (lemma.endswith(_COMPARATIVE_ENDINGS) and "jš" in lemma)
        if not (is_adjective and is_inflected and lemma not in lemmas):
            headwords[lemma] = [name for name in patterns if not name.endswith("ej")]
    return headwords


def _other_words(tagged: Counts) -> set[str]:
    """Nouns are left out, since the verse has few forms of each, and the rest must be found."""
    return {
        form.lower()
        for (form, analysis), count in tagged.items()
        if count >= _SETTLED_FORM and analysis.upos not in ("NOUN", "PROPN")
    }


def _typed_without_diacritics(frequencies: Mapping[str, float]) -> set[str]:
    """`kdyz` is in the list only because `když` is, far more often."""
    spellings = ((strip_diacritics(word), share) for word, share in frequencies.items())
    return {bare for bare, share in spellings if share > 8 * frequencies.get(bare, 1)}


def _own_nouns() -> Iterator[Hint]:
    for gender, *lemmas in rows_of("nouns.txt"):
        if not gender.endswith("0"):
            yield from (Hint(lemma, gender) for lemma in lemmas)


def _indeclinable_nouns() -> Iterator[Paradigm]:
    for gender, *lemmas in rows_of("nouns.txt"):
        for lemma in lemmas if gender.endswith("0") else ():
            upos = "NOUN" if lemma.islower() else "PROPN"
            forms = [(lemma, f"k1g{gender[0]}nSc{case}") for case in range(1, 8)]
            yield Paradigm(lemma, upos, cells_of(forms, upos))


def _tagged_nouns(tagged: Counts) -> list[Hint]:
    nouns: Counter[Hint] = Counter()
    for (_, analysis), count in tagged.items():
        if analysis.upos in ("NOUN", "PROPN"):
            features = parse(analysis.feats)
            gender = "I" if features.get("Animacy") == "Inan" else features.get("Gender", "")[:1]
            nouns[Hint(analysis.lemma, gender)] += count
    return [
        hint
        for hint, count in nouns.most_common()
        if count >= _SETTLED_NOUN and hint.lemma[1:].islower()
    ]


def _first_hints(hints: list[Hint]) -> list[Hint]:
    """A word's first hint of each gender holds, and one without a gender only if it is alone."""
    first: dict[tuple[str, str], Hint] = {}
    words = set()
    for hint in hints:
        word = hint.lemma.lower()
        if hint.gender or word not in words:
            first.setdefault((word, hint.gender), hint)
        words.add(word)
    return list(first.values())


def _undeclined(
    foreign: Sequence[str],
    frequencies: Mapping[str, float],
    known: set[str],
    lexemes: Sequence[Paradigm],
) -> list[Paradigm]:
    """Foreign words that are no lemma so far. Each is its own, as a name and in lower case."""
    lemmas = {lexeme.lemma.lower() for lexeme in lexemes}
    found = []
    for word in foreign:
        is_usual = len(word) >= _SHORTEST_FOREIGN and frequencies[word] >= _RAREST_FOREIGN
        if is_usual and word not in known and word not in lemmas:
            cells = [ParadigmCell(word, ("",), 1.0)]
            found += [Paradigm(word.capitalize(), "PROPN", cells), Paradigm(word, "X", cells)]
    return found


def _closed_classes(tagged: Counts) -> Iterator[Paradigm]:
    """These are not counted again, but they must take their share: `tak` is seldom a noun."""
    forms = {
        form.lower()
        for (form, analysis), count in tagged.items()
        if count >= _SETTLED_NOUN and analysis.upos not in _OPEN_CLASSES
    }
    return (Paradigm(form, "", [ParadigmCell(form, (), 1.0)]) for form in sorted(forms))
