"""The annotated sentences that the model learns from."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from flekta.plugin import normalise, read_treebank

# Lemmas and UPOS follow BOUN's released files, which have been much corrected since 2020.
BOUN, OLD_BOUN, TRMOR = "boun", "boun-2020", "trmor"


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
    school: str  # Treebanks of one school share their conventions.


def read_trmor(path: Path) -> list[Sentence]:
    sentences = []
    for block in path.read_text(encoding="utf-8").split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n") if "\t" in line]
        if tokens := tuple(Token(normalise(row[0]), tuple(row[1:])) for row in rows):
            sentences.append(Sentence(tokens, TRMOR))
    return sentences


def amended(sentence: Sentence) -> Sentence:
    """TrMor was tagged largely by a program, which took `sana` for the dative of the noun `san`."""

    def amend(token: Token) -> Token:
        pronouns = [analysis for analysis in token.analyses if "+Pron+Pers" in analysis]
        if pronouns and "+Noun+A3" in token.analyses[0]:
            return replace(token, analyses=(pronouns[0], *token.analyses))
        return token

    return replace(sentence, tokens=tuple(map(amend, sentence.tokens)))


def read_conllu(path: Path) -> list[Sentence]:
    name = path.name.split("-")[0].removeprefix("tr_")
    school = OLD_BOUN if name == BOUN and "-ud-" not in path.name else name
    return [
        Sentence(
            tuple(
                Token(normalise(token.form), (), token.analysis.lemma, token.analysis.upos)
                for token in sentence.tokens
            ),
            school,
        )
        for sentence in read_treebank(path)
    ]


def split_analysis(analysis: str) -> tuple[str, str]:
    """The root and the tags. The root may itself be a plus sign, and `***UNKNOWN` has no tags."""
    cut = analysis.find("+", 1)
    return (analysis[:cut], analysis[cut:]) if cut > 0 else (analysis, "+Unknown")
