"""Reading the treebanks and word lists that the pack is trained on."""

from __future__ import annotations

import gzip
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from flekta.plugin import Analysis, TreebankSentence, read_treebank, simplemma_evidence
from flekta_czech.training import verse
from flekta_czech.training.colloquial import colloquial_forms
from flekta_czech.training.conventions import Conventions, rows_of
from flekta_czech.training.participles import long_participle, participle_of
from flekta_czech.training.sentences import own_sentences

Sentence = list[tuple[str, Analysis]]


@dataclass(frozen=True)
class Sources:
    treebanks: dict[Path, list[Sentence]]
    listed: Counter[tuple[str, Analysis]]
    evidence: tuple[list[str], list[str]]


def read_sources(treebanks: Sequence[Path], lexicons: Path) -> Sources:
    rows = verse.read_verse(lexicons / "verse_form_lemma_tag_count.tsv.gz")
    pairs = [*zip(*simplemma_evidence("cs"), strict=True), *_wiktionary(lexicons)]
    own_words = {form: row[0] for row in rows_of("words.txt") for form in row}
    pairs = [*(pair for pair in pairs if pair[0] not in own_words), *own_words.items()]
    adjectives = [participle_of(*pair) for pair in pairs]
    participles = {
        long_participle(row.form, row.tag[10] == "N"): row.lemma
        for row in sorted(rows, key=lambda row: row.tokens)
        if row.tag[:2] == "Vs"
    }
    participles |= {long: pair[1] for long, pair in zip(adjectives, pairs, strict=True) if long}
    read = {path: read_treebank(path) for path in treebanks}
    tokens = (token for sentences in read.values() for s in sentences for token in s.tokens)
    modern = ((token.form, token.analysis) for token in tokens if token.words[0].xpos)
    conventions = Conventions(modern, verse.aspects_of(rows), participles)
    conform = cache(conventions.conform)
    listed: Counter[tuple[str, Analysis]] = Counter()
    for form, analysis, count in verse.analyses_of(rows):
        analysis = conform(form, analysis)
        is_archaic = analysis.upos == "PRON" and analysis.lemma not in conventions.closed
        if not is_archaic and own_words.get(form, analysis.lemma) == analysis.lemma:
            listed[form, analysis] += count
    for form, analysis, count in list(colloquial_forms(listed)):
        listed[form, analysis] += count
    lemmas = [
        long or conventions.lemma(*pair) for long, pair in zip(adjectives, pairs, strict=True)
    ]
    conformed = {
        path: [
            [(form, conform(form, a) if a.lemma else a) for form, a in _tokens(s)] for s in found
        ]
        for path, found in read.items()
    }
    conformed[Path("sentences.txt")] = own_sentences(listed)
    return Sources(conformed, listed, ([form for form, _ in pairs], lemmas))


def _wiktionary(lexicons: Path) -> list[tuple[str, str]]:
    """Its tags lack the gender of nouns, so only the lemmas are used."""
    with gzip.open(lexicons / "wiktionary_form_lemma_tag.tsv.gz", "rt", encoding="utf-8") as file:
        rows = [line.split("\t") for line in file]
    return sorted({(form, lemma) for form, lemma, _ in rows if form.isalpha() and lemma.isalpha()})


def _tokens(sentence: TreebankSentence) -> Iterator[tuple[str, Analysis]]:
    """A token whose annotation would mislead stays as context, with no analysis."""
    for token in sentence.tokens:
        form, analysis, is_old = token.form, token.analysis, not token.words[0].xpos
        if form == "#":  # The older treebank hides its numbers.
            yield "0", Analysis("0", "NUM", "NumForm=Digit|NumType=Card")
        elif analysis.upos == "X" and form.isalpha() and len(form) > 2:
            yield form, Analysis()  # The legal treebank leaves quoted titles unanalysed.
        elif is_old and form.lower() == "jak" and sentence.tokens[0] is not token:
            yield form, Analysis()  # It has no `jak` as a conjunction.
        else:
            yield form, analysis
