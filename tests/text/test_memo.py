import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from flekta.arrays.cache import FormCache, Runs
from flekta.arrays.ragged import lengths, objects, offsets_of


def letters(keys):
    return Runs(offsets_of(lengths(keys)), {"letter": objects("".join(keys))})


@given(st.lists(st.lists(st.text("abc", max_size=3))), st.sampled_from([0, 40, 10_000]))
def test_a_memo_of_any_capacity_gives_what_the_function_gives(batches, capacity):
    memo = FormCache(letters, capacity)
    for keys in batches:
        assert np.array_equal(memo(keys).offsets, letters(keys).offsets)
        assert "".join(memo(keys).columns["letter"]) == "".join(keys)


def test_each_key_is_computed_once():
    asked = []
    memo = FormCache(lambda keys: asked.extend(keys) or letters(keys))
    memo(["a", "b", "a"])
    memo(["b", "c"])
    assert asked == ["a", "b", "c"]
