import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from flekta.arrays.key_tables import KEY_BITS, Index, Numbering

# Keys at both ends of the range fall into the same slots, and probe round the end of the table.
KEYS = st.integers(0, 5) | st.integers(2**KEY_BITS - 6, 2**KEY_BITS - 1) | st.integers(0, 2**62)


def array(keys):
    return np.array(list(keys), np.int64)


@given(st.sets(KEYS), st.lists(KEYS))
def test_an_index_finds_exactly_its_keys(known, wanted):
    ordered = sorted(known)
    found = Index(array(ordered)).find(array(wanted))
    assert found.tolist() == [ordered.index(key) if key in known else -1 for key in wanted]


@given(st.lists(st.lists(KEYS)))
def test_keys_are_numbered_in_order_of_first_appearance(batches):
    numbering, expected = Numbering(), {}
    for keys in batches:
        new = [key for key in dict.fromkeys(keys) if key not in expected]
        numbers, firsts = numbering.add(array(keys))
        assert numbers.tolist() == [expected.setdefault(key, len(expected)) for key in keys]
        assert firsts.tolist() == [keys.index(key) for key in new]
    assert numbering.keys.tolist() == list(expected)
