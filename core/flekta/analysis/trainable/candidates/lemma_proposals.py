"""The first step of analysis: the lemmas that each form could have, with the evidence for them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from flekta.analysis.trainable.lexicon import edits as ed
from flekta.analysis.trainable.lexicon.edits import CAPITALISED, EDIT_BITS, EDIT_MASK, LOWER, UPPER
from flekta.analysis.trainable.lexicon.lexicon import LISTED, SEEN, Lexicon
from flekta.analysis.trainable.lexicon.tables import Hits, merged, scattered
from flekta.analysis.trainable.lexicon.words import NUMBER, Words
from flekta.analysis.trainable.training.endings import MOST_COST
from flekta.arrays.ragged import Array
from flekta.arrays.spans import Spans, seeds_of

# By shape: the letter case of a lemma that is the form as typed.
_OWN_CASING = np.array([LOWER, CAPITALISED, UPPER, CAPITALISED, UPPER, LOWER, LOWER])
# A form seen so often has shown its lemmas.
_FAMILIAR = 25
# A guess at a lemma that nobody knows must be this cheap: for a new form, for a known form as a
# name, and for a known form as a common word.
_NEW_LEMMA_COSTS = np.array([9, 5, 1])
_MOST_SUFFIX = 12


@dataclass(frozen=True, eq=False)
class LemmaProposals:
    """A row per form and edit, in that order."""

    forms: Array
    edits: Array
    costs: Array  # By the form's ending.
    depths: Array  # The length of that ending, plus one.
    stemmed: Array  # 1 where the form starts with the longest known stem, 2 with the next.
    plausible: Array  # Whether it stands even if its lemma is unknown.
    entries: Hits  # Of `lexicon.forms`, by form.
    entry_rows: Array  # The row of each of those entries.


def propose_lemmas(lexicon: Lexicon, words: Words) -> LemmaProposals:
    table, count = lexicon.forms, len(words)
    hits = table.find(words.spans)
    seen = table["count"][hits.entries] * (table["source"][hits.entries] == SEEN)
    unsure = (np.bincount(hits.queries, seen, count) < _FAMILIAR) | (words.shapes != LOWER)
    unsure &= words.shapes < NUMBER
    entries = hits.queries << EDIT_BITS | table["edit"][hits.entries]
    guesses, costs, depths = _guesses(lexicon, words, unsure)
    # Tagged sources show every prefix that inflects: `nemocná` is not `mocná` denied.
    tagged = scattered(count, hits.queries[table["source"][hits.entries] <= LISTED], 1)
    sound = ed.prefix_of(guesses) * tagged[guesses >> EDIT_BITS] == 0
    sound[~sound] = np.isin(guesses[~sound], entries[ed.prefix_of(entries) > 0])
    guesses, costs, depths = guesses[sound], costs[sound], depths[sound]
    stems, ranks = _stems(lexicon, words.spans, (unsure & (hits.depths == 0)).nonzero()[0])
    plain = (unsure & ((hits.depths == 0) | (words.shapes != LOWER))).nonzero()[0]
    keys, (entered, guessed, stemmed, unchanged) = merged(
        entries,
        guesses,
        stems,
        plain << EDIT_BITS | _OWN_CASING[words.shapes[plain]],
    )
    size, forms, edits = len(keys), keys >> EDIT_BITS, keys & EDIT_MASK
    costs = scattered(size, guessed, costs, MOST_COST)
    # `Procházkovi` may be a name though the lexicon has only the common noun.
    kinds = (hits.depths[forms] > 0) * (1 + (ed.casing_of(edits) == LOWER))
    plausible = costs <= _NEW_LEMMA_COSTS[kinds]
    plausible[entered] = plausible[unchanged] = True
    depths, ranks = scattered(size, guessed, depths), scattered(size, stemmed, ranks)
    return LemmaProposals(forms, edits, costs, depths, ranks, plausible, hits, entered)


def _guesses(lexicon: Lexicon, words: Words, unsure: Array) -> tuple[Array, Array, Array]:
    """Edits by ending: as a common word, after each prefix that it has, and as a name."""
    common = unsure.nonzero()[0]
    spans = words.spans.take(common)
    groups = [common[spans.starting_with(prefix)] for prefix in lexicon.affixes.prefixes[1:]]
    groups = [common, *groups, common[words.shapes[common] != LOWER]]
    frames = [number << 2 for number in range(len(groups) - 1)] + [CAPITALISED]
    forms, frame = np.concatenate(groups), np.repeat(frames, list(map(len, groups)))
    spans = lexicon.affixes.unprefixed(words.spans.take(forms), frame)
    hits = lexicon.edits.find(spans, seeds_of(ed.casing_of(frame)), 0)
    edits = lexicon.edits["outcome"][hits.entries]
    keys = (forms << EDIT_BITS | frame)[hits.queries] | edits
    fits = (ed.cut_of(edits) + 1 < spans.sizes[hits.queries]).nonzero()[0]
    return keys[fits], lexicon.edits["cost"][hits.entries[fits]], hits.depths[hits.queries[fits]]


def _stems(lexicon: Lexicon, spans: Spans, forms: Array) -> tuple[Array, Array]:
    """Edits back to the two longest known stems, for chains of suffixes that were never seen."""
    tries = np.clip(spans.sizes[forms] - 2, 0, _MOST_SUFFIX + 1)
    owners = forms.repeat(tries)
    cuts = np.arange(len(owners)) - (tries.cumsum() - tries).repeat(tries)
    hits = lexicon.stems.find(spans.take(owners).trim(0, cuts))
    found = hits.depths.cumsum()
    ranks = (found - (found - hits.depths)[np.arange(len(owners)) - cuts])[hits.queries]
    owners, cuts = owners[hits.queries], cuts[hits.queries]
    edits = lexicon.stems["edit"][hits.entries]
    # An edit that adds the letter it has just cut is another edit in disguise.
    following = spans.codes.take(spans.ends[owners] - cuts, mode="clip")
    sound = (cuts == 0) | (following != lexicon.affixes.initials[ed.ending_of(edits)])
    sound &= ranks <= 2
    return (owners << EDIT_BITS | edits | cuts << 5)[sound], ranks[sound]
