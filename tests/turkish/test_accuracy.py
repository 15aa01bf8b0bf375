"""A floor under the shipped model's accuracy, on messages that it was not trained on."""

from pathlib import Path
from statistics import fmean

import pytest


@pytest.fixture(scope="module")
def words(turkish):
    """Each labelled word as its token, its lemma and its UPOS."""
    lines = Path(__file__).with_name("messages.txt").read_text(encoding="utf-8").splitlines()
    messages = [[word.split("/") for word in line.split()] for line in lines if line[:1] not in "#"]
    documents = turkish.analyze([" ".join(word[0] for word in message) for message in messages])
    return [
        (token, word[-2], word[-1])
        for message, document in zip(messages, documents, strict=True)
        for word, token in zip(message, document, strict=True)
        if len(word) > 1
    ]


def test_lemmas(words):
    assert len(words) > 200
    assert fmean(token.lemma == lemma for token, lemma, _ in words) > 0.96


def test_upos(words):
    assert fmean(token.upos == upos for token, _, upos in words) > 0.92
