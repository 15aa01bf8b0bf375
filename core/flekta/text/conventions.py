"""What the tokeniser and the readers need to know about how a language is written."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from flekta.text.spelling import lower


@dataclass(frozen=True)
class Orthography:
    """A language's settings for the tokeniser.

    Parameters
    ----------
    abbreviations : Path, optional
        A file with one a line. `vb. +` may also end a sentence; `Prof.` never does, and needs its
        capital.
    fold : callable
        Puts a string into lower case. Turkish folds `I` to `ı`.
    endings_after_apostrophe : bool
        Whether `18:45'te` is one token, as in Turkish.
    ordinals_before_capitals : bool
        Whether `2. Dünya Savaşı` is one sentence.
    domains : tuple of str
        Country domains that make `idnes.cz` an address.
    hyphens_join : bool
        Whether `e-posta` is one token, and not three.
    elisions : tuple of str
        With `l`, French `l'homme` is `l'` and `homme`.
    endings_after_colon : bool
        Whether `EU:n` is one token, as in Finnish.
    endings_after_ordinals : tuple of str
        Endings of capitalised words that continue a sentence after an ordinal, as `ský` does in
        `42. Pražský maraton`.
    clitics : tuple of str
        Words with an apostrophe that lean on the one before. With `n't`, English `don't` is `do`
        and `n't`.
    contractions : tuple of str
        Two words that are written as one, each pair with a space. With `can not`, `cannot` is two
        tokens.
    stops_join : bool
        Whether `U.S.` is `U.S` and a stop, and not four tokens.
    semicolon_asks : bool
        Whether `;` is a question mark, as in Greek.

    Examples
    --------
    >>> from flekta.plugin import Orthography
    >>> Orthography(endings_after_apostrophe=True).without_ending("Bursa'da")
    'Bursa'
    """

    abbreviations: Path | None = None
    fold: Callable[[str], str] = lower
    endings_after_apostrophe: bool = False
    ordinals_before_capitals: bool = False
    domains: tuple[str, ...] = ()
    hyphens_join: bool = False
    elisions: tuple[str, ...] = ()
    endings_after_colon: bool = False
    endings_after_ordinals: tuple[str, ...] = ()
    clitics: tuple[str, ...] = ()
    contractions: tuple[str, ...] = ()
    stops_join: bool = False
    semicolon_asks: bool = False

    def without_ending(self, spelling: str) -> str:
        """`Bursa` for `Bursa'da`, in a language that writes endings so."""
        if self.endings_after_apostrophe:
            return spelling.rpartition("'")[0] or spelling
        return spelling


@dataclass(frozen=True)
class FileHabits:
    """How a language's speakers save their files.

    Parameters
    ----------
    encodings : tuple of str
        Legacy encodings, the commonest first.
    text_columns, label_columns, id_columns : tuple of str
        The usual names of such columns. Capitals and diacritics do not matter.
    missing_values : tuple of str
        Excel's `#N/A` in this language. It is no label.
    months : tuple of str
        For each of the twelve, its names in dates, parted by spaces: `leden ledna`.

    Examples
    --------
    >>> from flekta.plugin import FileHabits
    >>> FileHabits(encodings=("cp1250",), label_columns=("rubrika",)).encodings
    ('cp1250',)
    """

    encodings: tuple[str, ...] = ()
    text_columns: tuple[str, ...] = ()
    label_columns: tuple[str, ...] = ()
    id_columns: tuple[str, ...] = ()
    missing_values: tuple[str, ...] = ()
    months: tuple[str, ...] = ()
