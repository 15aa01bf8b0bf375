"""A model holds no path, and still finds the files of its analyser."""

import pickle
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path, PureWindowsPath

import pytest
from sklearn.base import clone

import flekta
from flekta.analysis.declarations import Backend, Steps
from flekta.analysis.discovery import registry
from flekta.analysis.recipe import recipe_of, restore
from flekta.categorisation.views.registry import located, without_path
from flekta.categorisation.views.teacher import DEFAULT_TEACHER, source_of
from flekta.text.identity import checksum_of

PACK = Path(__file__).parents[1] / "datasets" / "format-1" / "small.pack"
TEXTS, LABELS = ["Banka zvýšila sazby.", "Hosté dali góly."], ["ekonomika", "sport"]


def manifest_of(path):
    with zipfile.ZipFile(path) as bundle:
        return bundle.read("manifest.json").decode()


@pytest.fixture
def private(tmp_path):
    folder = tmp_path / "client-novak"
    folder.mkdir()
    return folder


def test_a_trained_pack_travels_inside_the_model(private, tmp_path):
    pack = shutil.copy(PACK, private / "my.pack")
    trained = flekta.Categoriser("cs", "lemma", backend=f"trained:{pack}").fit(TEXTS, LABELS)
    trained.save(tmp_path / "model")
    shutil.rmtree(private)
    assert "novak" not in manifest_of(tmp_path / "model")

    loaded = flekta.Categoriser.load(tmp_path / "model")
    loaded.save(tmp_path / "copy")
    copies = [pickle.loads(pickle.dumps(loaded)), flekta.Categoriser.load(tmp_path / "copy")]
    for model in (loaded, *copies, clone(loaded).fit(TEXTS, LABELS)):
        assert list(model.predict(["sazba", "gól"])) == LABELS
    with pytest.raises(flekta.FlektaError, match="changed or removed"):
        trained.save(tmp_path / "late")


@pytest.fixture
def own_file(private, monkeypatch):
    """The file of a plugin's back end `filed`, which is told from others by its checksum."""

    def load(language, model):
        if not Path(model).is_file():
            raise flekta.FlektaError(f"There is no file {model}.")
        return Steps([], checksum_of(Path(model)))

    language = registry().language("cs")
    offer = replace(
        registry().backend(language, "prefix"), item=Backend("filed", load, (), takes_model=True)
    )
    monkeypatch.setattr(type(registry()), "backend", lambda *_: offer)
    (private / "words.bin").write_text("original")
    return private / "words.bin"


def test_another_file_is_sought_by_name_and_checksum(own_file, tmp_path, monkeypatch):
    models, current = tmp_path / "models", tmp_path / "current"
    models.mkdir()
    current.mkdir()
    monkeypatch.chdir(current)
    path = models / "model"
    flekta.Categoriser("cs", "word", backend=f"filed:{own_file}").fit(TEXTS, LABELS).save(path)
    assert "novak" not in manifest_of(path)
    with pytest.raises(flekta.FlektaError, match=r"words\.bin.*beside the model.*--backend"):
        flekta.Categoriser.load(path)
    assert flekta.Categoriser.load(path, f"filed:{own_file}").backend == f"filed:{own_file}"

    (models / "words.bin").write_text("another")
    with pytest.raises(flekta.FlektaError, match="another one"):
        flekta.Categoriser.load(path)
    for folder in (current, models):
        found = shutil.copy(own_file, folder)
        assert flekta.Categoriser.load(path).backend == f"filed:{found}"


def test_a_recipe_of_format_1_finds_its_file_by_path_or_by_name(own_file):
    recipe = recipe_of(flekta.load("cs", f"filed:{own_file}"))
    assert restore(recipe | {"backend": f"filed:{own_file}"}).model == str(own_file)
    moved = recipe | {"backend": r"filed:C:\Users\eva\words.bin"}
    assert restore(moved, folders=[own_file.parent]).model == str(own_file)


def test_the_folder_of_a_sentence_transformer_is_stored_by_name(private, tmp_path):
    assert without_path(f"embedding:{DEFAULT_TEACHER}") == f"embedding:{DEFAULT_TEACHER}"
    stored = without_path(f"embedding:{private}")
    assert stored == "embedding:./client-novak"
    assert located(stored, [tmp_path]) == f"embedding:{private}"
    with pytest.raises(flekta.FlektaError, match="beside the model"):
        located(stored, [private])


def test_a_hub_name_keeps_its_slash_on_windows(monkeypatch):
    monkeypatch.setattr("flekta.categorisation.views.teacher.Path", PureWindowsPath)
    assert source_of(DEFAULT_TEACHER) == DEFAULT_TEACHER
