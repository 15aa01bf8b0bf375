"""Odd inputs for the check in conftest.py, that `with_fixed_types` is promised truly."""

from dataclasses import replace

import numpy as np
import pytest

import flekta
from flekta.runtime.kernels import Kernel, compiling_at_once, with_fixed_types

TEXTS = [
    "Kočky spaly na gauči. Kediler İstanbul'da geldi!",
    "",
    "a",
    "...",
    "kocky <b>spaly</b> &amp; 12,5 km www.example.org :-) 😀\ud800",
]


def test_a_broken_promise_fails_the_test_that_breaks_it():
    kernel = Kernel(lambda numbers: numbers[0])
    first = with_fixed_types(lambda numbers: kernel.sized(1)(numbers))
    assert first(np.arange(4)) == 0
    with pytest.raises(AssertionError, match="strided"):
        first(np.arange(4)[::2])


@pytest.mark.parametrize("lang", ["cs", "tr"])
@pytest.mark.parametrize("odd", [lambda ids: ids.astype(np.int64), lambda ids: ids.repeat(2)[::2]])
def test_a_callers_arrays_of_another_type_give_the_same_analyses(lang, odd):
    analyser = flekta.load(lang)
    with compiling_at_once():
        analyser.analyze(TEXTS[:1])
    for text in TEXTS:
        analyser.lemmatise(text)
    own = analyser.analyze(TEXTS)
    for tokens in (own, own.compacted()):  # With the analyser's table of forms, and with another.
        columns = ("starts", "sentence_offsets", "document_offsets")
        changed = {name: odd(getattr(tokens, name)) for name in columns}
        forms = replace(tokens.forms, ids=odd(tokens.forms.ids))
        again = analyser.annotate(replace(tokens, forms=forms, **changed), flekta.Depth.ANALYSES)
        assert list(again.layer("feats")) == list(own.layer("feats"))
