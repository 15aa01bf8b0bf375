"""The sources of the pack."""

from flekta.plugin import Analysis
from flekta_hungarian.training.corrections import corrected


def noun(form, lemma, feats="Case=Ine|Number=Sing"):
    return form, Analysis(lemma, "NOUN", feats)


def test_a_lemma_that_was_left_inflected_is_mended_or_dropped():
    house = noun("ház", "ház", "Case=Nom|Number=Sing")
    sentences = [[noun("házban", "ház"), noun("Házban", "Házban"), noun("tóban", "tóban"), house]]
    (mended,) = corrected(sentences)
    assert [analysis.lemma for _, analysis in mended] == ["ház", "ház", "", "ház"]
