"""Reading the treebanks and word lists that the pack is trained on."""

from __future__ import annotations

import gzip
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from flekta.plugin import Analysis, TreebankSentence, read_treebank
from flekta_czech.training import verse
from flekta_czech.training.colloquial import (
    Sentence,
    colloquial_forms,
    compound_pronouns,
    spoken_words,
    without_silent_j,
)
from flekta_czech.training.conventions import Conventions, rows_of
from flekta_czech.training.participles import long_participle, participle_of
from flekta_czech.training.sentences import own_sentences
from flekta_czech.training.vocabulary.modern import Counts, modern_vocabulary
from flekta_czech.training.vocabulary.slovnik import read_slovnik

# A treebank's token tells as much about a word as so many of the verse, whose tags are a program's.
_TREEBANK_WEIGHT = 12


@dataclass(frozen=True)
class TrainingData:
    sentences: list[Sentence]
    listed: Counts
    evidence: tuple[list[str], list[str]]


def read_sources(
    treebanks: Sequence[Path],
    lexicons: Path,
    frequencies: Mapping[str, float],
    english: Mapping[str, float],
) -> TrainingData:
    """Everything that `train_pack` takes, in the conventions of today's UD Czech-CAC.

    `frequencies` and `english` give each word's share of Czech and of English text.
    """
    rows = verse.read_verse(lexicons / "verse_form_lemma_tag_count.tsv.gz")
    annotated = [sentence for path in treebanks for sentence in read_treebank(path)]
    tokens = [token for sentence in annotated for token in sentence.tokens]
    counts = _counted([*verse.analyses_of(rows), *spoken_words()])
    seen = _counted((token.form, token.analysis, _TREEBANK_WEIGHT) for token in tokens)
    slovnik = read_slovnik(lexicons / "slovnik")
    modern = modern_vocabulary(slovnik, frequencies, english, counts + seen)
    conventions = Conventions(
        ((token.form, token.analysis) for token in tokens if token.words[0].xpos),
        verse.aspects_of(rows),
        {**modern.participles, **_participles(rows)},
    )
    own_words = {form: row[0] for row in rows_of("words.txt") for form in row}
    counts.update(_counted(compound_pronouns(counts, frequencies)))
    counts.update(modern.counts)
    listed = _counted(_conformed(counts, conventions, own_words))
    _drop_false_negations(listed)
    listed.update(_counted(colloquial_forms(listed, frequencies)))

    own = own_sentences(listed)
    sentences: list[Sentence] = [
        [(form, conventions.conform(form, a) if a.lemma else a) for form, a in _tokens(sentence)]
        for sentence in annotated
    ]
    sentences += _interleaved(own, list(without_silent_j(own)))
    pairs = [pair for pair in _wiktionary(lexicons) if pair[0] not in own_words]
    pairs += own_words.items()
    lemmas = [participle_of(*pair) or conventions.lemma(*pair) for pair in pairs]
    return TrainingData(sentences, listed, ([form for form, _ in pairs], lemmas))


def _counted(rows: Iterable[tuple[str, Analysis, int]]) -> Counts:
    counts: Counts = Counter()
    for form, analysis, count in rows:
        counts[form, analysis] += count
    return counts


def _participles(rows: Sequence[verse.VerseRow]) -> dict[str, str]:
    """The commonest verb of each passive participle."""
    return {
        long_participle(row.form, negated=row.tag[10] == "N"): row.lemma
        for row in sorted(rows, key=lambda row: row.tokens)
        if row.tag[:2] == "Vs"
    }


def _conformed(
    counts: Counts, conventions: Conventions, own_words: Mapping[str, str]
) -> Iterator[tuple[str, Analysis, int]]:
    for (form, listed), count in counts.items():
        analysis = conventions.conform(form, listed)
        is_archaic = analysis.upos == "PRON" and analysis.lemma not in conventions.closed
        if not is_archaic and own_words.get(form, analysis.lemma) == analysis.lemma:
            yield form, analysis, count


def _drop_false_negations(listed: Counts) -> None:
    """`nemocná` is not `mocná` negated, if it is more often a word that starts with `ne`."""
    as_own_word: Counter[str] = Counter()
    as_negation: Counter[str] = Counter()
    for (form, analysis), count in listed.items():
        if form.startswith("ne") and analysis.upos in ("ADJ", "ADV"):
            tally = as_own_word if analysis.lemma.startswith("ne") else as_negation
            tally[form] += count
    for form, analysis in list(listed):
        if as_own_word[form] > as_negation[form] and not analysis.lemma.startswith("ne"):
            del listed[form, analysis]


def _interleaved(*lists: Sequence[Sentence]) -> list[Sentence]:
    """Training holds out runs of sentences, and each run should have every kind of example."""
    sentences = [sentence for found in lists for sentence in found]
    random.Random(0).shuffle(sentences)
    return sentences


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
        elif analysis.upos == "ADJ" and analysis.lemma.istitle() and "Case" not in analysis.feats:
            yield form, Analysis()  # Part of a foreign name, such as `New`.
        elif is_old and form.lower() == "jak" and sentence.tokens[0] is not token:
            yield form, Analysis()  # It has no `jak` as a conjunction.
        else:
            yield form, analysis
