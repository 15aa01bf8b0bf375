"""CoNLL-U as plain sentences and words, for those who train and score analysers."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from flekta.arrays.ragged import Column
from flekta.errors import FlektaError
from flekta.text.analyses import Analyses, Analysis
from flekta.text.decoding import read_text
from flekta.text.documents import Documents, Word

WORD_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")


class TreebankWord(NamedTuple):
    """A line of a treebank.

    Attributes
    ----------
    id, form, lemma, upos, xpos, feats, head, deprel, deps, misc : str
        The ten columns. What the file leaves as `_` is an empty string.
    analysis : Analysis
        Its lemma, part of speech and features.

    Examples
    --------
    >>> from pathlib import Path
    >>> from flekta.plugin import read_treebank
    >>> _ = Path("a.conllu").write_text("1\\tAno\\tano\\tPART" + "\\t_" * 6)
    >>> word = read_treebank("a.conllu")[0].words[0]
    >>> word.lemma, word.feats
    ('ano', '')
    """

    id: str
    form: str
    lemma: str
    upos: str
    xpos: str
    feats: str
    head: str
    deprel: str
    deps: str
    misc: str

    @property
    def analysis(self) -> Analysis:
        return Analysis(self.lemma, self.upos, self.feats)


@dataclass(frozen=True)
class TreebankToken:
    """A token as it stands in the text: `kdybyste` has the words `když` and `byste`.

    Attributes
    ----------
    form : str
    words : tuple of TreebankWord
    space_after : bool
    line : int
        Its line in the file, counted from 1.
    analysis : Analysis
        That of its first word.

    Examples
    --------
    >>> from pathlib import Path
    >>> from flekta.plugin import read_treebank
    >>> _ = Path("a.conllu").write_text("1\\tAno\\tano\\tPART" + "\\t_" * 6)
    >>> token = read_treebank("a.conllu")[0].tokens[0]
    >>> token.form, token.analysis.upos
    ('Ano', 'PART')
    """

    form: str
    words: tuple[TreebankWord, ...]
    space_after: bool
    line: int

    @property
    def analysis(self) -> Analysis:
        return self.words[0].analysis


@dataclass(frozen=True)
class TreebankSentence:
    """A sentence of a treebank.

    Attributes
    ----------
    tokens : tuple of TreebankToken
    comments : tuple of str
        The lines before it, each with its `#`.
    line : int
        Its first token's line in the file, counted from 1.
    words : list of TreebankWord
        The words of all its tokens.
    text : str
        Its tokens, joined as `SpaceAfter` says.

    Examples
    --------
    >>> from pathlib import Path
    >>> from flekta.plugin import read_treebank
    >>> _ = Path("a.conllu").write_text("1\\tAno\\tano\\tPART" + "\\t_" * 6)
    >>> read_treebank("a.conllu")[0].text
    'Ano'
    """

    tokens: tuple[TreebankToken, ...]
    comments: tuple[str, ...]
    line: int

    @property
    def words(self) -> list[TreebankWord]:
        return [word for token in self.tokens for word in token.words]

    @property
    def text(self) -> str:
        pieces = (f"{token.form} " if token.space_after else token.form for token in self.tokens)
        return "".join(pieces).rstrip(" ")


def read_treebank(path: Path | str) -> list[TreebankSentence]:
    """Read a CoNLL-U file. A malformed line is an error with its file and number.

    Parameters
    ----------
    path : pathlib.Path or str

    Returns
    -------
    list of TreebankSentence
        Empty nodes (`8.1`) are left out.

    Examples
    --------
    >>> from pathlib import Path
    >>> from flekta.plugin import read_treebank
    >>> _ = Path("a.conllu").write_text("1\\tAno\\tano\\tPART" + "\\t_" * 6)
    >>> [word.upos for sentence in read_treebank("a.conllu") for word in sentence.words]
    ['PART']
    """
    return list(parse_treebank(read_text(Path(path)).split("\n"), str(path)))


def parse_treebank(lines: Iterable[str], name: str, first: int = 1) -> Iterator[TreebankSentence]:
    comments: list[str] = []
    rows: list[tuple[int, TreebankWord]] = []
    for number, line in enumerate([*lines, ""], first):
        if line.startswith("#"):
            comments.append(line)
        elif line.strip():
            rows.append((number, _word(line.rstrip(" "), f"{name}, line {number}")))
        elif rows:
            yield TreebankSentence(tuple(_tokens(rows, name)), tuple(comments), rows[0][0])
            comments, rows = [], []


def _word(line: str, place: str) -> TreebankWord:
    cells = line.split("\t")
    if len(cells) != 10:
        raise FlektaError(f"{place}: CoNLL-U has 10 columns between tabs, not {len(cells)}.")
    if not WORD_ID.fullmatch(cells[0]):
        raise FlektaError(f"{place}: {cells[0][:20]!r} is not an ID such as 3, 3-4 or 3.1.")
    if not cells[1]:
        raise FlektaError(f"{place}: the FORM column is empty.")
    known = 3 if cells[1] == "_" else 2  # The lemma of an underscore is an underscore.
    return TreebankWord(*cells[:known], *("" if cell == "_" else cell for cell in cells[known:]))


def _tokens(rows: Sequence[tuple[int, TreebankWord]], name: str) -> Iterator[TreebankToken]:
    rows = [row for row in rows if "." not in row[1].id]
    position, expected = 0, 1
    while position < len(rows):
        line, surface = rows[position]
        first, dash, last = surface.id.partition("-")
        if dash:  # The line of a multi-word token, whose words follow.
            position += 1
        size = int(last or first) - int(first) + 1
        words = tuple(word for _, word in rows[position : position + max(size, 0)])
        wanted = [str(number) for number in range(expected, expected + len(words))]
        if int(first) != expected:
            raise FlektaError(
                f"{name}, line {line}: word {expected} should come next, not {surface.id}. "
                "Is a line missing, or the blank line between two sentences?"
            )
        if not words or len(words) != size or [word.id for word in words] != wanted:
            raise FlektaError(f"{name}, line {line}: the words of {surface.id} do not follow it.")
        joined = "SpaceAfter=No" in surface.misc.split("|")
        yield TreebankToken(surface.form, words, not joined, line)
        position, expected = position + size, expected + size


def treebank_documents(sentences: Sequence[TreebankSentence]) -> Documents:
    """A treebank as documents, for `Analyser.annotate` or for comparing with its result.

    Parameters
    ----------
    sentences : sequence of TreebankSentence

    Returns
    -------
    Documents
        One document per sentence, with the treebank's tokens and analyses.

    Examples
    --------
    >>> from pathlib import Path
    >>> from flekta.plugin import read_treebank, treebank_documents
    >>> _ = Path("a.conllu").write_text("1\\tAno\\tano\\tPART" + "\\t_" * 6)
    >>> list(treebank_documents(read_treebank("a.conllu")).layer("lemma"))
    ['ano']
    """
    tokens = [token for sentence in sentences for token in sentence.tokens]
    analyses = Column.of(token.analysis for token in tokens)
    return replace(
        Documents.from_spans([s.text for s in sentences], [[_spans(s)] for s in sentences]),
        analyses=Analyses.of(analyses.values),
        analysis_ids=analyses.ids,
        words={
            number: tuple(Word(word.form, word.analysis) for word in token.words)
            for number, token in enumerate(tokens)
            if len(token.words) > 1
        },
    )


def _spans(sentence: TreebankSentence) -> list[tuple[int, int]]:
    spans, start = [], 0
    for token in sentence.tokens:
        spans.append((start, start + len(token.form)))
        start += len(token.form) + (1 if token.space_after else 0)
    return spans
