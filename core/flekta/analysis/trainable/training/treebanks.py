"""Reading and checking the files that a user trains on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from flekta.analysis.trainable.training.corpus import Sentence
from flekta.errors import FlektaError
from flekta.formats.conllu.treebank import TreebankSentence, TreebankToken, read_treebank
from flekta.text.analyses import Analysis
from flekta.text.decoding import read_text
from flekta.text.spelling import normalise

LEAST_SENTENCES = 20


def read_treebanks(paths: Sequence[Path]) -> list[TreebankSentence]:
    """Refuses files that cannot teach a lemmatiser."""
    sentences = []
    for path in paths:
        found = read_treebank(path)
        words = [t for sentence in found for t in sentence.tokens if t.form[0].isalpha()]
        if not words:
            raise FlektaError(
                f"{path}, line {found[0].line if found else 1}: the file has no words. "
                "Give a CoNLL-U treebank whose FORM column is filled."
            )
        for column, name in (("lemma", "LEMMA"), ("upos", "UPOS")):
            blank = [token for token in words if not getattr(token.words[0], column)]
            if 2 * len(blank) > len(words):
                raise FlektaError(
                    f"{path}, line {blank[0].line}: the {name} column is empty, as for most words "
                    "of this file. Training needs a treebank with lemmas and UPOS."
                )
        sentences += found
    if len(sentences) < LEAST_SENTENCES:
        raise FlektaError(
            f"{paths[-1]}, line {sentences[-1].tokens[-1].line}: the treebank ends after "
            f"{len(sentences)} sentences. Training needs at least {LEAST_SENTENCES}."
        )
    return sentences


def annotated(sentences: Sequence[TreebankSentence]) -> list[Sentence]:
    """Sentences as `train_pack` takes them."""
    analysis_of = cache(Analysis)  # A large treebank has each one many times.

    def annotation(token: TreebankToken) -> tuple[str, Analysis]:
        word = token.words[0]
        return token.form, analysis_of(word.lemma, word.upos, word.feats)

    return [list(map(annotation, sentence.tokens)) for sentence in sentences]


def read_form_lists(
    paths: Sequence[Path],
) -> tuple[Counter[tuple[str, Analysis]], list[tuple[str, str]]]:
    """Lines of form and lemma, then perhaps UPOS, features and a count: the tagged and the bare."""
    tagged: Counter[tuple[str, Analysis]] = Counter()
    bare = []
    for path in paths:
        for number, line in enumerate(read_text(path).split("\n"), 1):
            if not line.strip() or line.startswith("#"):
                continue
            cells = [normalise(cell.strip()) for cell in line.split("\t")]
            form, lemma, upos, feats, count = [*cells, "", "", "", ""][:5]
            if not form or not lemma or len(cells) > 5 or not (count or "1").isdecimal():
                raise FlektaError(
                    f"{path}, line {number}: write a form and its lemma, then perhaps UPOS, "
                    "features and a count, with tabs between them."
                )
            if upos.strip("_"):
                tagged[form, Analysis(lemma, upos, feats.strip("_"))] += max(int(count[:9] or 1), 1)
            else:
                bare.append((form, lemma))
    return tagged, bare
