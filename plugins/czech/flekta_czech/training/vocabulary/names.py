"""Names that no search for paradigms finds: undeclined ones, and those that are also words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Mapping, Sequence

from flekta.plugin import Analysis
from flekta_czech.training.vocabulary.declensions import declensions_for
from flekta_czech.training.vocabulary.lexemes import Paradigm, ParadigmCell, cells_of

# Shorter foreign words are mostly acronyms, and rarer ones are not worth their room in the pack.
_SHORTEST_FOREIGN, _RAREST_NAME = 4, 6e-8
# English text has a loanword at least this share as often as Czech text has.
_LOANWORD_RATIO = 0.15
# A surname in `-ová` is so many times commoner than the masculine forms of the adjective.
_SURNAME_RATIO = 4
# A word that is also a name is listed as one for every so many of its tokens.
_TOKENS_PER_NAME = 4


def loanwords(czech: Mapping[str, float], english: Mapping[str, float]) -> list[str]:
    return [
        word
        for word, share in czech.items()
        if len(word) >= _SHORTEST_FOREIGN and english.get(word, 0) > _LOANWORD_RATIO * share
    ]


def undeclined_words(
    czech: Mapping[str, float],
    english: Mapping[str, float],
    known: Container[str],
    lexemes: Sequence[Paradigm],
) -> list[Paradigm]:
    """Foreign words that are no lemma so far. Each is its own, as a name and in lower case.

    One that is also a form of some lexeme counts only if it is commoner in English.
    """
    lemmas = {lexeme.lemma.lower() for lexeme in lexemes}
    forms = {cell.form for lexeme in lexemes for cell in lexeme.cells}
    found = []
    for word in loanwords(czech, english):
        is_new = word not in known and word not in lemmas and czech[word] >= _RAREST_NAME
        if is_new and (word not in forms or english[word] > czech[word]):
            cells = [ParadigmCell(word, ("",), 1.0)]
            found += [Paradigm(word.capitalize(), "PROPN", cells), Paradigm(word, "X", cells)]
    return found


def womens_surnames(czech: Mapping[str, float], lexemes: Sequence[Paradigm]) -> list[Paradigm]:
    """Those whose forms an adjective has taken: `Růžičková` beside `růžičkový`."""
    lemmas = {lexeme.lemma for lexeme in lexemes}
    found = []
    for word, share in czech.items():
        if word.endswith("ová") and share >= _RAREST_NAME and word.capitalize() not in lemmas:
            masculine = sum(czech.get(word[:-1] + ending, 0) for ending in ("ý", "ého", "ých"))
            if share > _SURNAME_RATIO * masculine:
                cells = cells_of(declensions_for(word)[0].decline(word), "PROPN")
                found.append(Paradigm(word.capitalize(), "PROPN", cells))
    return found


def as_names(
    counts: Mapping[tuple[str, Analysis], int], lemmas: Container[str]
) -> Counter[tuple[str, Analysis]]:
    """The singular of these nouns, with a capital. The dictionary has `boeing` but no `Boeing`."""
    names: Counter[tuple[str, Analysis]] = Counter()
    for (form, noun), count in counts.items():
        if noun.upos == "NOUN" and noun.lemma in lemmas and "Number=Sing" in noun.feats:
            name = form.capitalize(), Analysis(noun.lemma.capitalize(), "PROPN", noun.feats)
            if name not in counts:
                names[name] = 1 + count // _TOKENS_PER_NAME
    return names
