"""The annotated sentences that the model learns from."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from flekta.plugin import TreebankToken, normalise, read_treebank
from flekta_turkish import fold
from flekta_turkish.morphology.alphabet import capitalised

# UPOS follows BOUN's released files, which have been much corrected since 2020.
BOUN, OLD_BOUN, TRMOR, WEB = "boun", "boun-2020", "trmor", "twt"
INFORMAL = (WEB, "atis", "tourism")

_WEB_UPOS = {"CONJ": "CCONJ", "PRT": "PART", "ONOM": "X", "AFFIX": "X"}
# The web treebank splits off every derivation. After these, our analyses have the same root.
_WEB_VERB_FORMS = {"Able", "Ger", "Inf", "Pass", "PastNom", "PastPart", "PresPart", "While"}
_LARGEST_REPETITIVE = 1500  # Requests for flights and praise of hotels have few different words.


class GoldToken(NamedTuple):
    """TrMor gives analyses, the right one first. A treebank gives a lemma, UPOS and the case."""

    form: str
    analyses: tuple[str, ...] = ()
    lemma: str = ""
    upos: str = ""
    case: str = ""
    is_in_name: bool | None = False  # See `with_names_marked`. None is not known.


@dataclass(frozen=True)
class GoldSentence:
    tokens: tuple[GoldToken, ...]
    corpus: str  # The sentences of one corpus share their conventions.


def read_trmor(path: Path) -> list[GoldSentence]:
    sentences = []
    for block in path.read_text(encoding="utf-8").split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n") if "\t" in line]
        if tokens := tuple(GoldToken(normalise(row[0]), tuple(row[1:])) for row in rows):
            sentences.append(GoldSentence(tokens, TRMOR))
    return sentences


def amended(sentence: GoldSentence) -> GoldSentence:
    """TrMor takes `sana` for the dative of the noun `san`, and a treebank repeats the slip."""

    def amend(token: GoldToken) -> GoldToken:
        pronouns = [analysis for analysis in token.analyses if "+Pron+Pers" in analysis]
        if pronouns and "+Noun+A3" in token.analyses[0]:
            return token._replace(analyses=(pronouns[0], *token.analyses))
        return token

    return replace(sentence, tokens=tuple(map(amend, sentence.tokens)))


def with_names_marked(sentence: GoldSentence, persons: Container[str] = ()) -> GoldSentence:
    """A capital after a word marks a part of a name, though most corpora tag it as any noun."""
    tokens = list(sentence.tokens)
    if any(token.form.islower() for token in tokens):  # Otherwise it may be a headline.
        for place, (before, token) in enumerate(pairwise(sentence.tokens), 1):
            if token.form[0].isupper() and before.form[-1].isalpha():
                tokens[place] = token._replace(is_in_name=True)
                # It does not tell of the word before: `Umut Kaya`, but `Dün Kaya`.
                if before.form in persons and not tokens[place - 1].is_in_name:
                    tokens[place - 1] = before._replace(is_in_name=None)
    return replace(sentence, tokens=tuple(tokens))


def read_conllu(path: Path) -> list[GoldSentence]:
    """The file's name tells its corpus: `tr_boun-ud-dev.conllu`."""
    name = path.name.split("-")[0].removeprefix("tr_")
    corpus = OLD_BOUN if name == BOUN and "-ud-" not in path.name else name
    sentences = read_treebank(path)
    if corpus == WEB:
        return [GoldSentence(tuple(_joined_words(s.tokens)), corpus) for s in sentences]
    if corpus in INFORMAL:
        sentences = sentences[:: 1 + len(sentences) // _LARGEST_REPETITIVE]
    return [GoldSentence(_in_usual_case(tuple(map(_token, s.tokens))), corpus) for s in sentences]


def _token(token: TreebankToken) -> GoldToken:
    analysis = token.analysis
    case = _feature(token, "Case").replace("Bare", "Nom")
    return GoldToken(normalise(token.form), (), analysis.lemma, analysis.upos, case)


def _feature(token: TreebankToken, name: str) -> str:
    pairs = (pair.partition("=") for pair in token.analysis.feats.split("|"))
    return next((value for key, _, value in pairs if key == name), "")


def _in_usual_case(tokens: tuple[GoldToken, ...]) -> tuple[GoldToken, ...]:
    """The hotel reviews are all in capitals."""
    if not "".join(token.form for token in tokens).isupper():
        return tokens
    usual: list[GoldToken] = []
    for token in tokens:
        form = fold(token.form)
        is_capitalised = not usual or token.upos == "PROPN"
        usual.append(token._replace(form=capitalised(form) if is_capitalised else form))
    return tuple(usual)


def _joined_words(rows: Sequence[TreebankToken]) -> Iterator[GoldToken]:
    """The web treebank has a row per inflectional group. All but a word's last are `ig`."""
    groups: list[TreebankToken] = []
    for row in rows:
        groups.append(row)
        if row.words[0].deprel == "ig":
            continue
        token = _token(groups[0])
        form = normalise("".join(group.form for group in groups))
        if len(groups) == 1:
            is_name = _feature(row, "Proper") == "True"
            yield token._replace(upos="PROPN" if is_name else _WEB_UPOS.get(token.upos, token.upos))
        elif _WEB_VERB_FORMS.issuperset(_feature(group, "Derivation") for group in groups[1:]):
            yield GoldToken(form, (), token.lemma, "VERB")
        else:
            yield GoldToken(form)
        groups = []


def split_analysis(analysis: str) -> tuple[str, str]:
    """The root and the tags. The root may itself be a plus sign, and `***UNKNOWN` has no tags."""
    cut = analysis.find("+", 1)
    return (analysis[:cut], analysis[cut:]) if cut > 0 else (analysis, "+Unknown")
