"""Whoever promises `with_fixed_types` must keep the promise, since nothing else checks it."""

import re
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest

import flekta
from flekta.runtime import kernels
from flekta.runtime.kernels import Kernel, compiling_at_once
from flekta.runtime.kernels.signatures import signature_of

TEXTS = [
    "Kočky spaly na gauči. Kediler İstanbul'da geldi!",
    "",
    "a",
    "...",
    "kocky <b>spaly</b> &amp; 12,5 km www.example.org :-) 😀\ud800",
    "Xylopentova " * 20,
]
_IS_WRITABLE = re.compile(r"(?<= C )(True|False)")  # Machine code that only reads cannot tell.


def analyse_in_every_way(analyser):
    results = [analyser.lemmatise(text) for text in TEXTS]
    for depth in flekta.Depth:
        results.append(list(analyser.analyze([], depth).layer("lemma")))
        results.append(list(analyser.analyze(TEXTS, depth).layer("feats")))
    tokens = flekta.Documents.from_spans(["Psi štěkali"], [[[(0, 3)], [(4, 11)]]])
    for odd in (tokens.sentence_offsets.astype(np.int64), tokens.sentence_offsets.repeat(2)[::2]):
        annotated = analyser.annotate(replace(tokens, sentence_offsets=odd), candidates=True)
        results.append(list(annotated.layer("upos")))
    return results


@pytest.mark.parametrize("lang", ["cs", "tr"])
def test_each_kernel_gets_one_signature_and_gives_the_same_results(lang, monkeypatch):
    signatures, sized = defaultdict(set), Kernel.sized

    def noting(kernel, steps):
        def run(*arguments):
            fixed = kernels._FIXED.get()
            if fixed is not None:
                signatures[id(fixed), kernel].add(_IS_WRITABLE.sub("", signature_of(arguments)))
            return sized(kernel, steps)(*arguments)

        return run

    with compiling_at_once():
        flekta.load(lang).analyze(TEXTS[:1])
    with monkeypatch.context() as patch:
        patch.setattr(Kernel, "sized", noting)
        patch.setattr(Kernel, "_run_and_fix", lambda kernel, _, *given: kernel._run(0, *given))
        checked = analyse_in_every_way(flekta.load(lang))
    assert len(signatures) > 8
    assert [key[1].function for key, own in signatures.items() if len(own) > 1] == []
    assert analyse_in_every_way(flekta.load(lang)) == checked
