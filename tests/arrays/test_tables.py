from concurrent.futures import ThreadPoolExecutor

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from flekta.arrays.ragged import lengths
from flekta.arrays.string_table import StringTable

STRINGS = st.text(st.sampled_from("ač\n\0€😀\ud83d"), max_size=3)


@given(st.lists(st.lists(STRINGS)))
@example([[str(number) for number in range(700)], ["č" * 9000, "5"]])  # It has to grow.
def test_a_string_table_numbers_strings_as_a_dictionary_does(batches):
    table, numbers = StringTable(), {"": 0}
    for strings in batches:
        ids = table.add(strings)
        assert ids.tolist() == [numbers.setdefault(string, len(numbers)) for string in strings]
        assert table.take(ids) == strings
        assert table.packed(ids).tolist() == [s.replace("\ud83d", "?") for s in strings]
    assert table.between(0, len(table)) == list(table) == list(numbers)


def test_a_cache_computes_only_what_it_has_not_seen():
    table, asked = StringTable(), []

    def sizes(strings):
        asked.extend(strings)
        return lengths(strings)

    assert table.cached("sizes", table.add([]), sizes).tolist() == []
    assert table.cached("sizes", table.add(["a", "bb", "a"]), sizes).tolist() == [1, 2, 1]
    assert table.cached("sizes", table.add(["bb", "ccc"]), sizes).tolist() == [2, 3]
    assert asked == ["a", "bb", "ccc"]


def test_threads_share_a_growing_table():
    table = StringTable()

    def work(seed):
        strings = [str(number) for number in np.random.RandomState(seed).randint(0, 3000, 300)]
        ids = table.add(strings)
        sizes = table.cached("sizes", ids, lengths)
        return table.take(ids) == strings and sizes.tolist() == list(map(len, strings))

    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(work, range(20)))
