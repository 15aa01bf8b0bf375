from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import flekta
from flekta.categorisation.views.meaning import meaning_view
from flekta.categorisation.views.word_vectors import NO_ROW, Axes, RowFinder, WordVectors
from flekta.categorisation.views.words import PreparedBatch
from flekta.errors import FlektaError
from flekta.scaffolding.vectors.lexemes import Lexeme, has_many_compounds, rows_of

# Stored models check these. A rebuilt table must keep them.
SPACES = {"cs": "c059178dd6fbbfa5", "tr": "e386cc65d422153d"}


load = cache(flekta.load)


def prepared(lang, *texts, backend=None):
    analyser = load(lang, backend)
    return PreparedBatch(analyser.analyze(texts), analyser.language.orthography.fold)


def vectors(lang, *texts):
    return meaning_view(load(lang).language).vectors(prepared(lang, *texts))


@pytest.mark.parametrize("lang", SPACES)
def test_shipped_tables_are_small_credited_and_keep_their_space(lang):
    path = flekta.load(lang).language.vectors
    table = WordVectors.load(path)
    assert path.stat().st_size <= 8_000_000
    assert table.licence == "CC-BY-SA-4.0"
    assert any("MiniLM" in source for source in table.sources)
    assert table.axes.checksum == SPACES[lang]


@pytest.mark.parametrize(
    ("lang", "text", "related", "unrelated"),
    [
        ("cs", "Lékaři operovali pacienta.", "nemoc a léčba", "fotbalový zápas"),
        ("cs", "Hokejisté vyhráli turnaj.", "fotbalový zápas", "nemoc a léčba"),
        ("tr", "Doktorlar hastayı ameliyat etti.", "tedavi ve ilaç", "futbol maçı"),
        ("tr", "Takım turnuvayı kazandı.", "futbol maçı", "tedavi ve ilaç"),
    ],
)
def test_texts_on_one_subject_are_close_with_no_word_in_common(lang, text, related, unrelated):
    own, near, far = vectors(lang, text, related, unrelated)
    assert own @ near > own @ far + 0.2


@pytest.mark.parametrize(
    ("lang", "clean", "typed"),
    [
        ("cs", "Lékaři léčí zranění", "LÉKAŘI LÉČÍ ZRANĚNÍ"),
        ("cs", "Lékaři léčí zranění", "Lekari leci zraneni"),
        ("tr", "İlaç ışığı öğrenci", "İLAÇ IŞIĞI ÖĞRENCİ"),
        ("tr", "Öğrenciler sınavda başarılı", "Ogrenciler sinavda basarili"),
    ],
)
def test_capitals_and_missing_diacritics_change_little(lang, clean, typed):
    first, second = vectors(lang, clean, typed)
    assert first @ second > 0.85


def test_nothing_known_gives_zeros():
    assert not vectors("cs", "", "qxzv wqpj", "?! 42").any()
    assert vectors("cs").shape == (0, 256)


def test_hidden_tokens_do_not_count():
    assert np.array_equal(vectors("cs", "banka fotbal@example.org"), vectors("cs", "banka"))


TEXTS = st.lists(st.sampled_from(["vláda", "gól", "a", "qxzv", "."]), max_size=4).map(" ".join)


@given(st.lists(TEXTS, max_size=3))
def test_a_vector_is_a_unit_or_zero_whatever_its_batch(texts):
    for text, vector in zip(texts, vectors("cs", *texts), strict=True):
        assert np.array_equal(vector, vectors("cs", text)[0])
        assert not vector.any() or np.linalg.norm(vector) == pytest.approx(1, abs=1e-5)


def test_shares_add_up_to_the_product():
    texts = prepared("tr", "Kaleci penaltıyı kurtardı.", "", "qxzv banka")
    view = meaning_view(load("tr").language)
    directions = np.random.default_rng(0).normal(size=(3, 256)).astype(np.float32)
    shares = np.split(view.shares(texts, directions), texts.offsets[1:-1])
    products = (view.vectors(texts) * directions).sum(axis=1)
    assert [part.sum() for part in shares] == pytest.approx(products, abs=1e-4)


def test_an_unknown_lemma_falls_back_on_the_longest_known_beginning():
    find = RowFinder({"hurikan": 0, "huri": 1, "hur": 2, "byt": 3, "být": 4}, str.lower)
    words = prepared("cs", "Hurikánového #hurikán hurá byt být", backend="prefix")
    assert find(words).tolist() == [0, 0, NO_ROW, 3, 4]


def test_a_table_survives_its_file(tmp_path):
    floats = np.random.default_rng(0).normal(size=(20, 8))
    axes = Axes(np.zeros(4, np.float32), np.ones((4, 8), np.float16))
    table = WordVectors({"kočka": 0, "pes": 19}, *WordVectors.quantise(floats), axes)
    table.save(tmp_path / "table")
    loaded = WordVectors.load(tmp_path / "table")
    assert (loaded.rows, loaded.axes.checksum) == (table.rows, axes.checksum)
    assert np.abs(loaded.steps * loaded.scales[:, None] - floats).max() < 0.25


def test_a_language_without_a_table_is_told_how_to_get_one():
    with pytest.raises(FlektaError, match="flekta language vectors --lang cs"):
        meaning_view(replace(flekta.load("cs").language, vectors=None))


def test_a_stored_model_labels_words_that_it_never_saw(tmp_path):
    texts = ["fotbalový zápas", "hokejový turnaj", "trenér a hráči", "olympijský vítěz"]
    texts += ["lékař a pacient", "léčba nemoci", "očkování proti chřipce", "bolest a horečka"]
    model = flekta.Categoriser("cs", features="meaning").fit(texts, ["sport"] * 4 + ["zdraví"] * 4)
    model.save(tmp_path / "model.flekta")
    loaded = flekta.Categoriser.load(tmp_path / "model.flekta")
    assert list(loaded.predict(["Tenisté hrají finále", "Infekce plic"])) == ["sport", "zdraví"]


def test_accented_words_of_other_scripts_are_found_under_their_keys():
    rows = rows_of([Lexeme(word, [word], 0.1) for word in ("χέρι", "край")])
    words = prepared("cs", "χέρι край", backend="prefix")
    assert RowFinder(rows, str.lower)(words).tolist() == [0, 1]


def test_only_an_unknown_word_has_a_head():
    find = RowFinder({"reise": 0, "flugreise": 1, "ise": 2}, str.lower)
    text = "Busreise Flugreise Reise Preise Luise bus@reise.de/reise"
    words = PreparedBatch(load("en").analyze([text]), str.lower)
    assert find.heads(words).tolist() == [0] + [NO_ROW] * (len(words.kinds) - 1)


def test_compounds_are_split_where_they_are_common():
    parts = ["flug", "reise", "haus", "boot"]
    assert has_many_compounds({w: row for row, w in enumerate([*parts, "hausboot", "wald"])})
    assert not has_many_compounds({w: row for row, w in enumerate([*parts, "abflug", "wald"])})
