"""Today's vocabulary: the dictionary's words and those that it lacks, with counts from wordfreq."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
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
from flekta_czech.training.vocabulary.names import (
    as_names,
    loanwords,
    undeclined_words,
    womens_surnames,
)
from flekta_czech.training.vocabulary.slovnik import Slovnik
from flekta_czech.training.vocabulary.unlisted import Hint, LexemeFinder
from flekta_czech.training.vocabulary.usage import expected_counts

Counts = Counter[tuple[str, Analysis]]

# The verse's tags are a program's, so a word counts as settled only with so many tokens there.
_SETTLED_FORM, _SETTLED_NOUN = 3, 12
_OPEN_CLASSES = ("NOUN", "PROPN", "ADJ", "VERB")
# About so many of a word's tokens are typed without diacritics.
_TYPED_BARE = 0.03
# However common that word is, the bare spelling keeps this share of its own tokens.
_LEAST_MEANT = 0.1
# A bare spelling that is meant less often than this is no sign of a new word.
_SELDOM_MEANT = 0.75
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
    meant = _meant_without_diacritics(frequencies)
    known |= {word for word, share in meant.items() if share < _SELDOM_MEANT * frequencies[word]}
    hints = [*_own_nouns(), *_tagged_nouns(tagged)]
    hints += [Hint(lemma) for lemma in slovnik.unclassified if not lemma.isupper()]
    foreign = [word for word, share in frequencies.items() if english.get(word, 0) > share]
    lexemes += LexemeFinder(inflector, frequencies, known, foreign, _first_hints(hints)).find()
    lexemes += undeclined_words(frequencies, english, known, lexemes)
    lexemes += womens_surnames(frequencies, lexemes)
    lexemes += _closed_classes(tagged)
    counts = expected_counts(lexemes, frequencies | meant)
    old_lemmas = {analysis.lemma for _, analysis in tagged}
    brands = {hint.lemma.lower() for hint in _own_nouns() if not hint.lemma.islower()}
    brands |= {word for word in loanwords(frequencies, english) if word not in old_lemmas}
    counts.update(as_names(counts, brands))
    return ModernWords(counts, inflector.participles)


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


def _meant_without_diacritics(frequencies: Mapping[str, float]) -> dict[str, float]:
    """How often a bare spelling is a word of its own: `mam` is nearly always a hasty `mám`."""
    meant: dict[str, float] = {}
    for word, share in frequencies.items():
        bare = strip_diacritics(word)
        if bare != word and bare in frequencies:
            rest = meant.get(bare, frequencies[bare]) - _TYPED_BARE * share
            meant[bare] = max(rest, _LEAST_MEANT * frequencies[bare])
    return meant


def _own_nouns() -> Iterator[Hint]:
    for gender, *lemmas in rows_of("nouns.txt"):
        if not gender.endswith("0"):
            yield from (Hint(lemma, gender, is_certain=True) for lemma in lemmas)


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


def _closed_classes(tagged: Counts) -> Iterator[Paradigm]:
    """These are not counted again, but they must take their share: `tak` is seldom a noun."""
    forms = {
        form.lower()
        for (form, analysis), count in tagged.items()
        if count >= _SETTLED_NOUN and analysis.upos not in _OPEN_CLASSES
    }
    return (Paradigm(form, "", [ParadigmCell(form, (), 1.0)]) for form in sorted(forms))
