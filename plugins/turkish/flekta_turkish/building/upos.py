"""The words whose UPOS the treebanks keep giving otherwise than the tags would: `bütün` is DET."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence

from flekta.plugin import Column
from flekta_turkish.building.examples import lattice_of
from flekta_turkish.building.lexicon.coinage import Entries, HeadwordEntry
from flekta_turkish.building.listing import list_readings
from flekta_turkish.building.sources.corpora import BOUN, OLD_BOUN, GoldSentence
from flekta_turkish.morphology.lexicon import FIRST_LISTED
from flekta_turkish.morphology.model import TurkishModel
from flekta_turkish.morphology.tagging import UPOS_CHOICES

# What one token's vote counts.
_VOTES = {BOUN: 60, OLD_BOUN: 3}
_VOTE_OF_OTHERS = 1
_LEAST_LEAD = 63  # An exception needs the votes of several tokens.
# BOUN's published statistics have these as PART. Its development file calls one an adverb and the
# other a conjunction, although they are one clitic.
_PARTICLES = ("da", "de")


def with_upos_exceptions(
    entries: Entries, model: TurkishModel, sentences: Sequence[GoldSentence]
) -> Entries:
    """The tokens vote on the reading that the model chooses for them."""
    tokens = [(token, sentence.corpus) for sentence in sentences for token in sentence.tokens]
    forms = Column.of(token.form for token, _ in tokens)
    listing = list_readings(model.lexicon, forms.values)
    rows = model.choose(
        lattice_of(model.lexicon, listing.forms, listing.found, sentences, forms.ids)
    )

    votes: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)  # "" is for no exception.
    for (token, corpus), row in zip(tokens, rows.tolist(), strict=True):
        if row < 0 or token.upos not in UPOS_CHOICES[1:]:
            continue
        reading = listing.readings[row]
        if reading.root >= FIRST_LISTED and "PROPN" not in (reading.upos, token.upos):
            vote = "" if token.upos == reading.upos else token.upos
            if vote == "ADJ" and reading.groups.tags.count("+Noun+Zero"):
                continue  # `içinde` has a case, so it is a noun, although `iç` is an adjective.
            votes[reading.root, reading.groups.chains[-1]][vote] += _VOTES.get(
                corpus, _VOTE_OF_OTHERS
            )

    entries = dict(entries)
    for key, tally in votes.items():
        leader = max(sorted(tally), key=tally.__getitem__)
        entry = entries.get(key, HeadwordEntry())
        if tally[leader] >= tally[""] + _LEAST_LEAD and not entry.upos:
            entries[key] = entry._replace(upos=leader)
    for reading in list_readings(model.lexicon, _PARTICLES).readings:
        if reading.groups.tags == "+Conj":
            entries[reading.root, reading.groups.chains[-1]] = HeadwordEntry(upos="PART")
    return entries
