"""Sak's task: choosing among the analyses that a corpus lists for each token."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from flekta.plugin import Column, lengths, offsets_of, text_of
from flekta_turkish.building.examples import GoldLattice, lattice_of
from flekta_turkish.building.lexicon.compiler import CLASS_COUNT, class_of_root
from flekta_turkish.building.lexicon.groups import group_table
from flekta_turkish.building.lexicon.roots import root_key
from flekta_turkish.building.sources.corpora import GoldSentence, GoldToken, split_analysis
from flekta_turkish.morphology.alphabet import plain
from flekta_turkish.morphology.automaton import (
    BARRED,
    GROUPS,
    MOST_GROUPS,
    ROOT,
    ROOT_LENGTH,
    SURPRISAL,
    WIDTH,
)
from flekta_turkish.morphology.forms import CODE_HEAD, NAME_HEAD, survey_forms
from flekta_turkish.morphology.lexicon import (
    FIRST_LISTED,
    GROUP_BITS_INNER,
    GROUP_BITS_LAST,
    ROOT_COST,
    ROOT_SOURCES,
    RootLexicon,
)
from flekta_turkish.morphology.readings import FoundReadings, surprisal_of
from flekta_turkish.morphology.tagging import split_groups

_BITS_OF_UNKNOWN_GROUP = 12
_GAP_OF_SLIP = 5  # In bits.
_LEAST_BACKING = 0.3  # The share of a form's tokens in the treebanks.


def given_examples(lexicon: RootLexicon, sentences: Sequence[GoldSentence]) -> GoldLattice:
    """The analyses are sorted, since the corpus gives away the right one by listing it first."""
    tokens = [token for sentence in sentences for token in sentence.tokens]
    words = Column.of((token.form, tuple(sorted(set(token.analyses)))) for token in tokens)
    lexicon = _with_groups_of(lexicon, [text for _, own in words.values for text in own])
    found = _readings(lexicon, words.values)
    forms = survey_forms([form for form, _ in words.values])
    firsts = found.offsets[words.ids].tolist()
    right = [
        [first + analyses.index(token.analyses[0])]
        for token, (_, analyses), first in zip(tokens, words, firsts, strict=True)
    ]
    return GoldLattice(lattice_of(lexicon, forms, found, sentences, words.ids), right)


def without_slips(lexicon: RootLexicon, sentences: Sequence[GoldSentence]) -> list[GoldSentence]:
    """TrMor was tagged largely by a program, which took `asla` for a form of the noun `as`.

    Its choice gives way to a far likelier root, unless the treebanks tend to make it too.
    """
    in_treebanks: dict[str, Counter[str]] = defaultdict(Counter)
    for token in (token for sentence in sentences for token in sentence.tokens if token.lemma):
        in_treebanks[plain(token.form)][plain(token.lemma)] += 1
    analyses = sorted({text for s in sentences for token in s.tokens for text in token.analyses})
    lexicon = _with_groups_of(lexicon, analyses)
    rows = _readings(lexicon, [(analysis, (analysis,)) for analysis in analyses]).rows
    surprisals = dict(zip(analyses, rows[:, SURPRISAL].tolist(), strict=True))

    def amended(token: GoldToken) -> GoldToken:
        if not token.analyses:
            return token
        chosen, likeliest = token.analyses[0], min(token.analyses, key=surprisals.__getitem__)
        lemmas = in_treebanks[plain(token.form)]
        if command := _command_behind_name(token, lemmas):
            return token._replace(analyses=(command, *token.analyses))
        is_unlikely = surprisals[chosen] >= surprisals[likeliest] + _GAP_OF_SLIP
        if is_unlikely and _may_be_slip(chosen, likeliest, lemmas):
            return token._replace(analyses=(likeliest, *token.analyses))
        return token

    return [replace(s, tokens=tuple(map(amended, s.tokens))) for s in sentences]


def _command_behind_name(token: GoldToken, lemmas: Counter[str]) -> str:
    """TrMor takes a capitalised `Bakın` for a name, which no treebank does."""
    root, pos = root_key(token.analyses[0])
    if pos != "Name" or lemmas[root]:
        return ""
    commands = (text for text in token.analyses if "+Imp+" in text)
    return next((text for text in commands if lemmas[root_key(text)[0]]), "")


def _may_be_slip(chosen: str, likeliest: str, lemmas: Counter[str]) -> bool:
    """`lemmas` are those that the treebanks give the form."""
    (root, pos), (other_root, other_pos) = root_key(chosen), root_key(likeliest)
    if "Name" in (pos, other_pos):
        return False
    if root == other_root:  # Only context tells the postposition `sonra` from the adverb.
        return (pos, other_pos) == ("Noun", "Verb")
    if other_root.startswith(root) and len(split_groups(chosen)) > 1:  # `ilgi-li` is `ilgili`.
        return False
    return lemmas[root] <= _LEAST_BACKING * lemmas.total()


def _with_groups_of(lexicon: RootLexicon, analyses: Sequence[str]) -> RootLexicon:
    """The corpus's analyser has some groups that ours lacks."""
    texts = {text for analysis in analyses for text in split_groups(split_analysis(analysis)[1])}
    new = sorted(texts - set(lexicon.group_tags))
    table = group_table(new)
    table[:, [GROUP_BITS_INNER, GROUP_BITS_LAST]] = _BITS_OF_UNKNOWN_GROUP
    groups = np.concatenate([lexicon.groups, table])
    return replace(lexicon, groups=groups, group_tags=lexicon.group_tags + new)


def _readings(lexicon: RootLexicon, words: Sequence[tuple[str, tuple[str, ...]]]) -> FoundReadings:
    root_numbers = _root_numbers(lexicon)
    group_numbers = {text: number for number, text in enumerate(lexicon.group_tags)}
    offsets = offsets_of(lengths([own for _, own in words]))
    rows = np.zeros((offsets[-1], WIDTH), np.int32)
    pairs = ((form, analysis) for form, own in words for analysis in own)
    for row, (form, analysis) in enumerate(pairs):
        spelling, pos = root_key(analysis)
        # A corpus's analyser does not guess, so its other roots must teach nothing about guesses.
        unlisted = NAME_HEAD if pos == "Name" else CODE_HEAD
        groups = split_groups(split_analysis(analysis)[1])[-MOST_GROUPS:]
        rows[row, ROOT] = root_numbers.get((spelling, class_of_root(pos)), unlisted)
        rows[row, ROOT_LENGTH] = min(len(spelling), len(form))
        rows[row, GROUPS : GROUPS + len(groups)] = [group_numbers[text] for text in groups]
        rows[row, SURPRISAL] = surprisal_of(lexicon.roots, lexicon.groups, rows, row)
    return FoundReadings(offsets, rows)


def _root_numbers(lexicon: RootLexicon) -> dict[tuple[str, int], int]:
    """By plain spelling and class."""
    text, bounds = (
        text_of(lexicon.headwords.text.astype(np.int32)),
        lexicon.headwords.text_offsets.tolist(),
    )
    columns = lexicon.roots[:, [ROOT_COST, ROOT_SOURCES]].tolist()
    return {
        (plain(text[bounds[root] : bounds[root + 1]]), sources % CLASS_COUNT): root
        for root, (cost, sources) in enumerate(columns)
        if root >= FIRST_LISTED and cost < BARRED
    }
