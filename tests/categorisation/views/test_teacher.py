"""With the real sentence transformer, which is downloaded on first use."""

import zipfile

import numpy as np
import pytest

import flekta
from flekta.categorisation.views.embedding import embedding_view
from flekta.categorisation.views.teacher import DEFAULT_TEACHER
from flekta.categorisation.views.word_vectors import Axes, WordVectors
from flekta.categorisation.views.words import PreparedBatch
from flekta.errors import FlektaError
from flekta.scaffolding.vectors import build_table, rekey_table
from flekta.text.batch import batches_of

pytestmark = pytest.mark.outside


def embedded(*texts, model=None):
    analyser = flekta.load("tr")
    batch = PreparedBatch(analyser.analyze(texts), analyser.language.orthography.fold)
    return embedding_view(model).vectors(batch)


def test_the_view_is_the_model_itself_from_the_hub_or_a_folder(tmp_path):
    from sentence_transformers import SentenceTransformer

    texts = ["Hükümet dün (salı) bütçeyi onayladı.", "İzmir'de yağmur yağıyor!"]
    model = SentenceTransformer(DEFAULT_TEACHER)
    expected = model.encode(texts, normalize_embeddings=True)
    assert np.allclose(embedded(*texts), expected, atol=1e-5)
    # One layer less makes another model, which a stored categoriser must not take for the first.
    network = model.transformers_model
    del network.encoder.layer[-1]
    network.config.num_hidden_layers -= 1
    model.save(str(tmp_path))
    expected = model.encode(texts, normalize_embeddings=True)
    assert np.allclose(embedded(*texts, model=str(tmp_path)), expected, atol=1e-5)
    views = embedding_view(), embedding_view(str(tmp_path))
    assert views[0].fingerprint != views[1].fingerprint
    stored = tmp_path.with_suffix(".flekta")
    flekta.Categoriser("tr", f"embedding:{tmp_path}").fit(texts, ["a", "b"]).save(stored)
    with zipfile.ZipFile(stored) as bundle:
        assert tmp_path.parent.name.encode() not in bundle.read("manifest.json")
    assert list(flekta.Categoriser.load(stored).predict(texts)) == ["a", "b"]


def test_addresses_capitals_and_spacing_do_not_reach_the_model():
    plain, *others = embedded("ışık geldi", "IŞIK GELDİ", " ışık\n ali@example.org  geldi\n")
    assert np.allclose(others, plain, atol=1e-5)


def test_a_text_without_words_gives_zeros():
    assert not embedded("", "?! 42").any()


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(FlektaError, match="Cannot load the sentence transformer"):
        embedded("ev", model=str(tmp_path))


def test_a_stored_model_with_auto_and_embedding(samples, tmp_path):
    batch = next(flekta.read(samples / "tr-sample.train.csv", lang="tr"))
    labels = [labels[0] for labels in batch.metadata.labels]
    flekta.Categoriser("tr", features="auto+embedding").fit(batch.texts, labels).save(
        tmp_path / "model.flekta"
    )
    model = flekta.Categoriser.load(tmp_path / "model.flekta")
    assert list(model.predict(["The striker scored two goals in the match."])) == ["spor"]


def test_a_rebuilt_table_keeps_its_space(tmp_path):
    analyser = flekta.load("cs")
    shipped = WordVectors.load(analyser.language.vectors)
    table = build_table(analyser, tmp_path / "table", lemmas=500)
    assert table.axes.checksum == shipped.axes.checksum
    new, old = (t.steps[t.rows["vlada"]].astype(float) for t in (table, shipped))
    assert new @ old > 0.8 * np.linalg.norm(new) * np.linalg.norm(old)


@pytest.fixture
def unlisted():
    """A language that wordfreq does not have."""
    from flekta.analysis.analyser import Analyser
    from flekta.analysis.declarations import Backend, Language, Steps

    return Analyser(Language("xx", "Unlisted", "none"), Backend.of("none"), Steps([]))


def test_a_table_from_texts_alone(unlisted, samples, tmp_path):
    texts = next(flekta.read(samples / "cs-sample.train.csv", lang="cs")).texts
    batches = batches_of([*texts, "Pište na novakova@example.org ještě dnes."])
    build_table(unlisted, tmp_path / "table", batches, credits=["Samples (Apache-2.0)"])
    table = WordVectors.load(tmp_path / "table")
    assert len(table.steps) > 200 and np.isfinite(table.scales).all()
    assert "piste" in table.rows and not any(word.startswith("novak") for word in table.rows)
    assert table.sources[1:] == ("Samples (Apache-2.0)",)


def test_too_few_words_are_refused_and_another_file_is_not_replaced(unlisted, tmp_path):
    path = tmp_path / "table"
    with pytest.raises(FlektaError, match="wordfreq has no list for 'xx'"):
        build_table(unlisted, path)
    with pytest.raises(FlektaError, match="at least 50 lemmas"):
        build_table(unlisted, path, batches_of(["Jen pár slov."]))
    path.write_text("notes")
    with pytest.raises(FlektaError, match="not a table of word vectors"):
        build_table(unlisted, path)
    assert path.read_text() == "notes"


def test_rekeying_files_the_same_vectors_under_new_lemmas(unlisted, tmp_path):
    words = [first + second for first in "bcdfghjk" for second in "aeiouyáé"]
    steps = np.random.default_rng(0).integers(-7, 8, (len(words) + 1, 8), np.int8)
    rows = {word: row for row, word in enumerate(["gone", *words])}
    axes = Axes(np.zeros(4, np.float32), np.ones((4, 8), np.float16))
    path = tmp_path / "table"
    with pytest.raises(FlektaError, match="Leave out --rekey"):
        rekey_table(unlisted, path)
    WordVectors(rows, steps, np.ones(len(steps), np.float32), axes).save(path)

    changed = flekta.load("xx", "prefix", dictionary=[("ba", "headword")])
    rekey_table(changed, path, batches_of([" ".join([*words, "unseen"])]))
    table = WordVectors.load(path)
    assert table.axes.checksum == axes.checksum and not {"gone", "unsee"} & set(table.rows)
    assert (table.steps[table.rows["headword"]] == steps[rows["ba"]]).all()
    assert (table.steps[table.rows["ká"]] == steps[rows["ká"]]).all()
