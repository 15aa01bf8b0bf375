"""What a pack makes of words whose parts it knows, and of the lists and cuts that it is given."""

import itertools
import random

import pytest

import flekta
from flekta.analysis.trainable.pack import Pack
from flekta.plugin import Analysis, train_pack, wordfreq_frequencies

STEMS = ["".join(letters) for letters in itertools.product("bdklmprv", "aeio", "lnrs", "bkpt")]
random.Random(1).shuffle(STEMS)


def noun(form, lemma):
    return form, Analysis(lemma, "NOUN")


def trained(folder, sentences, **sources):
    train_pack("xx", sentences, **sources).save(folder / "toy.pack")
    return flekta.load("xx", f"trained:{folder / 'toy.pack'}")


def plural_of(stem):
    """It changes the stem's first letter, so no ending can tell its lemma."""
    return f"z{stem[1:]}{stem[0]}ak"


@pytest.fixture(scope="module")
def analyser(tmp_path_factory):
    heads, chance = STEMS[:40], random.Random(0)
    words = [noun(form, head) for head in heads for form in (head, plural_of(head))] * 3
    for first, head in zip(STEMS[40:200], itertools.cycle(heads[:30])):
        words.append(noun(first + plural_of(head), first + head))
    words += [noun(f"{plural_of(head)}nal", head) for head in heads[:30]]
    words += [noun(f"{stem}aknal", f"{stem}ak") for stem in STEMS[200:400]]
    chance.shuffle(words)
    return trained(tmp_path_factory.mktemp("parts"), [[word] for word in words])


def test_an_unknown_compound_inflects_as_its_last_part(analyser):
    compounds = [f"gug{plural_of(head)}" for head in STEMS[30:40]]
    assert analyser.lemmatise(" ".join(compounds)) == [f"gug{head}" for head in STEMS[30:40]]


def test_a_suffix_on_a_known_form_leads_to_the_lemma_of_that_form(analyser):
    chains = [f"{plural_of(head)}nal" for head in STEMS[30:40]]
    assert analyser.lemmatise(" ".join(chains)) == STEMS[30:40]


@pytest.mark.parametrize(
    "source",
    [{"listed": {noun("dira", "izan"): 1}}, {"evidence": (["dira"], ["izan"])}],
    ids=["tagged", "bare"],
)
def test_a_list_is_believed_though_the_treebank_has_none_of_its_words(tmp_path, source):
    sentences = [[noun(f"{stem}a", stem)] for stem in STEMS[:60]]
    assert trained(tmp_path, sentences, **source).lemmatise("dira") == ["izan"]


def test_an_abbreviation_keeps_its_words_apart_and_teaches_no_ending(tmp_path):
    sentences = [[noun(stem, stem), noun("ds", "do_spraw")] for stem in STEMS[:30]]
    assert trained(tmp_path, sentences).lemmatise("ds bonds") == ["do_spraw", "bonds"]


def test_a_word_that_the_treebank_joins_to_its_stop_is_known_without_it(tmp_path):
    example = "pl.", Analysis("pl.", "ADV")
    analyser = trained(tmp_path, [[example, noun(stem, stem)] for stem in STEMS[:30]])
    cut, joined = analyser.analyze([["pl", ".", STEMS[0]], ["pl.", STEMS[0]]])
    assert [(token.lemma, token.upos) for token in (cut[0], joined[0])] == [
        ("pl", "ADV"),
        ("pl.", "ADV"),
    ]


def test_fewer_spellings_make_a_smaller_pack_that_keeps_the_commonest(tmp_path):
    sentences = [[noun(f"{stem}é", f"{stem}é")] for stem in STEMS[:30]]
    frequencies = {f"é{stem}": 1 / rank for rank, stem in enumerate(STEMS, 1)}
    analyser = trained(tmp_path, sentences, frequencies=frequencies, most_spellings=50)
    whole = train_pack("xx", sentences, frequencies=frequencies)
    assert (
        Pack.load(tmp_path / "toy.pack").lexicon.tables.bits.size < whole.lexicon.tables.bits.size
    )
    assert analyser.lemmatise(f"e{STEMS[0]}") == [f"é{STEMS[0]}"]


def test_greek_frequencies_have_the_final_sigma():
    frequencies = wordfreq_frequencies("el")
    assert "της" in frequencies and "τησ" not in frequencies
