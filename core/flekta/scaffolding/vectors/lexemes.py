"""Forms gathered under their lemmas: what the table has a row for."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from flekta.analysis.analyser import Analyser
from flekta.categorisation.views.teacher import Teacher
from flekta.text.batch import batches_of
from flekta.text.conventions import Orthography
from flekta.text.documents import Depth
from flekta.text.spelling import strip_diacritics

_FORMS_TRIED = 4
_SHORTEST_PART = 4  # Of a compound. Shorter ones are often prefixes.
# Of the rarer words: 19% in German and 14% in Hungarian, but 4% in Czech and Turkish.
_MANY_COMPOUNDS = 0.1


@dataclass(frozen=True)
class Lexeme:
    lemma: str
    forms: Sequence[str]  # The commonest first.
    share: float  # Of running text.


def lexemes_of(analyser: Analyser, shares: Mapping[str, float]) -> list[Lexeme]:
    """The commonest first."""
    fold = analyser.language.orthography.fold
    paradigms: dict[str, list[str]] = {}
    for documents in analyser.stream(batches_of(list(shares)), Depth.LEMMAS):
        lemmas = documents.layer("lemma")
        for form, token in zip(documents.texts, documents.token_offsets.tolist(), strict=False):
            paradigms.setdefault(fold(lemmas[token]), []).append(form)
    lexemes = [
        Lexeme(lemma, forms, sum(shares[form] for form in forms))
        for lemma, forms in paradigms.items()
    ]
    return sorted(lexemes, key=lambda lexeme: -lexeme.share)


def spellings_for(
    teacher: Teacher, lexemes: Sequence[Lexeme], orthography: Orthography
) -> tuple[list[str], list[str]]:
    """What the teacher is shown of each lexeme: its commonest form, and one more.

    The teacher misreads many a form, but seldom two alike. The lemma alone will not do: a Turkish
    verb's is a bare stem, which running text seldom has.
    """
    others = list(map(_other_forms, lexemes))
    tried = [form for forms in others for form in forms]
    pieces = dict(zip(tried, teacher.count_pieces(tried), strict=True))
    seconds = [min(forms, key=pieces.__getitem__) for forms in others]
    firsts = [lexeme.forms[0] for lexeme in lexemes]
    return _best_known(teacher, firsts, orthography), _best_known(teacher, seconds, orthography)


def _other_forms(lexeme: Lexeme) -> list[str]:
    """The lemma and some common forms, but for the commonest, unless there is no other."""
    commonest, *rarer = lexeme.forms[:_FORMS_TRIED]
    return [form for form in (lexeme.lemma, *rarer) if form != commonest] or [lexeme.lemma]


def rows_of(lexemes: Sequence[Lexeme]) -> dict[str, int]:
    """The words under which each row is found. Of several claims to a word the first holds."""
    claims = [(lexeme.lemma, row) for row, lexeme in enumerate(lexemes)]
    claims += [(lexeme.forms[0], row) for row, lexeme in enumerate(lexemes)]
    claims += [(strip_diacritics(word), row) for word, row in claims]
    rows = dict(reversed(claims))
    # A word that is missing is sought without its diacritics, so most need only that entry.
    return {
        word: row
        for word, row in rows.items()
        if (bare := strip_diacritics(word)) == word or rows[bare] != row
    }


def has_many_compounds(rows: Mapping[str, int]) -> bool:
    """Whether many of the rarer half of the words are two other words joined."""

    def is_compound(word: str) -> bool:
        cuts = range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
        return any(word[:cut] in rows and word[cut:] in rows for cut in cuts)

    middle = max(rows.values()) / 2
    rarer = [word for word, row in rows.items() if row > middle]
    return sum(map(is_compound, rarer)) > _MANY_COMPOUNDS * len(rarer)


def _best_known(teacher: Teacher, small: list[str], orthography: Orthography) -> list[str]:
    """With a capital where the teacher knows the form better so."""
    capital = [_capitalised(form, orthography) for form in small]
    better = teacher.count_pieces(capital) < teacher.count_pieces(small)
    return [b if is_name else a for a, b, is_name in zip(small, capital, better, strict=True)]


def _capitalised(form: str, orthography: Orthography) -> str:
    first = form[0].title()
    dotted = form[0] == "i" and orthography.fold(first) != "i"  # Where `I` belongs to `ı`.
    return ("İ" if dotted else first) + form[1:]
