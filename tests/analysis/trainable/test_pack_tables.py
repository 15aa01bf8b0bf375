import itertools

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from flekta.analysis.trainable.lexicon.edits import Affixes, apply_edit
from flekta.analysis.trainable.lexicon.packing import KeyedRows, pack_table
from flekta.analysis.trainable.lexicon.tables import COUNT, Tables, find, find_ending, read
from flekta.analysis.trainable.training.edit_learning import learn_edits
from flekta.arrays.spans import Spans, key_of
from flekta.plugin import text_of

WORDS = st.lists(st.text("abč", max_size=5), min_size=1, max_size=12)


@given(WORDS, WORDS)
def test_an_edit_turns_its_form_into_its_lemma(forms, lemmas):
    size = min(len(forms), len(lemmas))
    spans, prefixes = Spans.of(forms[:size]), ["", "a"]
    endings, edits = learn_edits(spans, Spans.of(lemmas[:size]), np.zeros(size), prefixes)
    affixes, draft = Affixes.of(prefixes, endings), np.zeros(20, np.int32)
    for start, end, edit, lemma in zip(spans.starts, spans.ends, edits, lemmas, strict=False):
        lemma_end = apply_edit(affixes, spans.codes, start, end, edit, draft, 0)
        assert text_of(draft[:lemma_end]) == lemma


@given(WORDS, WORDS, st.sampled_from([None, 24]))
def test_tables_find_whole_strings_and_longest_endings(stored, asked, check_bits):
    counts = np.arange(len(stored)) % 3 * 30_000
    packed = pack_table(KeyedRows.of(Spans.of(stored).keys(), {"count": counts}), check_bits)
    tables = Tables(packed.layouts.data, packed.bits.data)

    def counts_at(entries):
        return [read(tables, 0, COUNT, entry) for entry in entries]

    def counts_of(word):
        return [count for count, other in zip(counts, stored, strict=True) if other == word]

    for word in asked:
        letters = list(map(ord, word))
        assert counts_at(find(tables, 0, key_of(letters, 0, len(word), 0))) == counts_of(word)
        endings = (word[-size:] for size in range(1, len(word) + 1))
        known = list(itertools.takewhile(stored.__contains__, endings))
        entries, depth = find_ending(tables, 0, letters, 0, len(word), 0, 1)
        assert (counts_at(entries), depth) == (counts_of([None, *known][-1]), len(known))
