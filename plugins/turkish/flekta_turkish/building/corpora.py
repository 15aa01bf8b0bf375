"""The annotated sentences that the model learns from."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from flekta.plugin import normalise, read_treebank


@dataclass(frozen=True)
class Token:
    """TrMor gives analyses, the right one first. A treebank gives a lemma and UPOS."""

    form: str
    analyses: tuple[str, ...] = ()
    lemma: str = ""
    upos: str = ""


@dataclass(frozen=True)
class Sentence:
    tokens: tuple[Token, ...]
    corpus: str  # The file's name.

    @property
    def follows_boun(self) -> bool:
        """Treebanks differ most in UPOS, and the analyser follows this one."""
        return self.corpus.startswith("tr_boun")

    @property
    def weight(self) -> float:
        """Of its vote on headwords. BOUN's released files have been corrected since 2020."""
        return 2.0 if self.corpus.startswith("tr_boun-ud") else 1.0 if self.follows_boun else 0.6


def read_trmor(path: Path) -> list[Sentence]:
    sentences = []
    for block in path.read_text(encoding="utf-8").split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n") if "\t" in line]
        if tokens := tuple(Token(normalise(row[0]), tuple(row[1:])) for row in rows):
            sentences.append(Sentence(tokens, path.name))
    return sentences


def read_conllu(path: Path) -> list[Sentence]:
    return [
        Sentence(
            tuple(
                Token(normalise(token.form), (), token.analysis.lemma, token.analysis.upos)
                for token in sentence.tokens
            ),
            path.name,
        )
        for sentence in read_treebank(path)
    ]


def split_analysis(analysis: str) -> tuple[str, str]:
    """The root and the tags. The root may itself be a plus sign."""
    cut = analysis.find("+", 1)
    return analysis[:cut], analysis[cut:]
