from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from flekta.analysis.perceptron import Features, Lattice, Perceptron, combined, hashed
from flekta.arrays.ragged import lengths, offsets_of
from flekta.errors import FlektaError

# Each word with the tags that it may have.
WORDS = {"one": [1], "two": [2], "either": [1, 2], "filler": [0], "none": [], "any": [1, 2, 3]}


def lattice_of(*sentences):
    tokens = [sentence.split() for sentence in sentences]
    return Lattice(
        offsets_of(lengths(tokens)),
        np.array([list(WORDS).index(word) for words in tokens for word in words], np.int32),
        offsets_of(lengths(WORDS.values())),
        np.array([[1], [2], [0], [0], [0], [3]], np.int32),
        np.array([[tag] for tags in WORDS.values() for tag in tags], np.int32),
    )


def trained(template, examples):
    lattice = lattice_of(*examples)
    tags = [tag for tags in examples.values() for tag in tags]
    gold = [
        lattice.offsets[form] + list(WORDS.values())[form].index(tag)
        for form, tag in zip(lattice.form_ids, tags, strict=True)
    ]
    features = Features(("word",), ("tag",), (template,))
    return Perceptron.train(features, lattice, np.array(gold), {"tag": 1}, bits=12)


def tags_of(model, *sentences, **settings):
    lattice = lattice_of(*sentences)
    rows = model.decode(lattice, **settings)
    return np.where(rows < 0, -1, lattice.candidates[rows, 0]).tolist()


def test_a_later_word_settles_a_chain_of_earlier_ones():
    model = trained("tag tag[-1]", {"filler either one": [0, 1, 1], "filler either two": [0, 2, 2]})
    assert tags_of(model, "either either two", "either either one") == [2, 2, 2, 1, 1, 1]


@pytest.mark.parametrize("template", ["tag word[-1..-4]", "tag tag[-1..-4]"])
def test_a_range_skips_zeros(template):
    model = trained(template, {"one either": [1, 1], "two either": [2, 2]})
    assert tags_of(model, "two filler filler either")[-1] == 2
    assert tags_of(model, "one filler filler either")[-1] == 1


def test_context_ends_with_the_sentence():
    model = trained("tag word[1]", {"either two": [2, 2], "either": [1]})
    assert tags_of(model, "either", "two", "", "either two") == [1, 2, 2, 2]


def test_a_token_without_candidates_stays_open():
    model = trained("tag", {"either": [2]})
    assert tags_of(model, "none either none") == [-1, 2, -1]


@given(st.lists(st.sampled_from(["one", "either", "any"]), min_size=1, max_size=5))
def test_a_wide_search_finds_the_best_path(words):
    features = Features(("word",), ("tag",), ("tag tag[-1]",))
    model = Perceptron(features, np.random.RandomState(0).randint(-999, 999, 4096, np.int16))

    def score(tags):
        # The kernel's hash, which stored models depend on.
        sums = [0x2545F4914F6C + before * 0x1B873593 for before in (0, *tags[:-1])]
        starts = [((mixed ^ (mixed >> 29)) & 0xFFFFFFFF) * 0x2C1B3C6D >> 24 for mixed in sums]
        return sum(int(model.weights[(s + t) % 4096]) for s, t in zip(starts, tags, strict=True))

    best = max(map(score, product(*(WORDS[word] for word in words))))
    assert score(tags_of(model, " ".join(words), width=1000)) == best


def test_kept_priors_give_the_same_choices():
    features = Features(("word",), ("tag",), ("tag", "tag word[0]", "tag tag[-1]"))
    model = Perceptron(features, np.random.RandomState(0).randint(-999, 999, 4096, np.int16))
    text = " ".join(np.random.RandomState(0).choice(list(WORDS), 50))
    lattice, starts = lattice_of(text), np.arange(8) * 9
    priors = model.priors(lattice.offsets, lattice.forms, lattice.candidates, starts)
    assert tags_of(model, text, priors=priors) == tags_of(model, text, head_starts=starts)


def test_context_cannot_rescue_a_candidate_out_of_reach():
    model = trained("tag word[-1]", {"one either": [1, 1], "two either": [2, 2]})
    model = Perceptron(model.features, model.weights * 20)
    starts = np.array([0, 0, 2, 0, 0, 0, 0, 0])
    assert tags_of(model, "two either", head_starts=starts, reach=2) == [2, 2]
    assert tags_of(model, "two either", head_starts=starts, reach=1) == [2, 1]


@pytest.mark.parametrize("history", ["tag tag[-1]", "tag tag[-1] tag[-2]"])
@given(st.lists(st.lists(st.sampled_from(list(WORDS)), max_size=12).map(" ".join), max_size=3))
def test_a_search_for_lemmas_alone_finds_those_of_the_whole_search(history, sentences):
    features = Features(("word",), ("tag",), ("tag", "tag word[1..3]", history))
    model = Perceptron(features, np.random.RandomState(0).randint(-999, 999, 4096, np.int16))
    lattice = lattice_of(*sentences)
    lemmas = np.array([1, 2, 3, 3, 4, 5, 5, 6], np.int32)  # Only those of `any` differ.
    whole, partial = model.decode(lattice), model.decode(lattice, lemmas=lemmas)
    assert np.append(lemmas, 0)[partial].tolist() == np.append(lemmas, 0)[whole].tolist()


def test_a_form_may_have_any_number_of_candidates():
    model = trained("tag", {"either": [2]})
    tags = np.array([[1]] * 499 + [[2]], np.int32)
    one = np.array([0, 1], np.int32)
    lattice = Lattice(one, one[:1], one * 500, tags[:1], tags)
    assert model.decode(lattice).tolist() == [499]


@pytest.mark.parametrize("template", ["", "word", "tag tag[1]", "tag word[2..1]", "tag size[0]"])
def test_a_bad_template_is_refused(template):
    with pytest.raises(FlektaError):
        _ = Features(("word",), ("tag",), (template,)).program


def test_attributes_are_stable():
    assert hashed(["", "a"]).tolist() == [0, -390611389]
    first, second = np.array([1, 2]), np.array([2, 1])
    assert len(set(combined(first, second))) == 2
