import re
import sys
import tomllib
from pathlib import Path

import pytest

import flekta
from flekta import FlektaError
from flekta.analysis.trainable.pack import Pack
from flekta.analysis.trainable.training.evidence import WORDFREQ_CREDIT, simplemma_credit
from flekta.cli.language.new import new
from flekta.cli.language.train import train


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("flekta.adapters.published.user_cache_path", lambda name: tmp_path / name)
    return tmp_path / "plugins" / "new"


def lemmas(lang, text):
    return [token.lemma for token in flekta.load(lang).analyze([text])[0]]


def project(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text("utf-8"))["project"]


def test_a_treebank_teaches_lemmas_sentences_and_word_order(basque, folder, install, cli):
    halves = basque.read_text("utf-8").split("\n\n", 1)
    for name, half in zip("ab", halves, strict=True):
        (folder.parents[1] / name).write_text(half, "utf-8")
    said = cli("language", "new", "eu", "--treebank", "a", "b", "-o", "plugins/new").stderr
    assert "96 sentences" in said and "pip install ./plugins/new" in said
    readme = (folder / "README.md").read_text("utf-8")
    assert float(re.search(r"A held-out tenth \| 60 \| (\S+)", readme)[1]) > 90
    assert "under what licence" in readme
    assert not list(folder.rglob("__pycache__"))

    install(folder)
    text = "Hartza adib. Zelaitik kanpo bizi da. Astoak katu zuria ikusi du basoan."
    first, second = flekta.load("eu").analyze([text])[0].sentences
    assert " ".join(token.lemma for token in second) == "asto katu zuri ikusi edun baso ."
    chunks = [(c.kind, " ".join(t.form for t in c.tokens)) for c in (*first.chunks, *second.chunks)]
    assert {("PG", "Zelaitik kanpo"), ("NG", "katu zuria"), ("VG", "ikusi du")} <= set(chunks)


def test_by_default_nothing_rules_out_commercial_use(basque, folder, capsys):
    new("gd", folder, treebank=[basque])
    said = capsys.readouterr().err
    assert "The licence of each file that you gave" in said and "--simplemma would" in said
    assert "simplemma" not in (folder / "README.md").read_text("utf-8")
    assert Pack.load(next(folder.rglob("*.pack"))).credits == ()


@pytest.mark.parametrize(("version", "is_cleared"), [("1.2.0", True), ("2.0.0", False)])
def test_the_terms_of_simplemma_depend_on_its_version(monkeypatch, version, is_cleared):
    monkeypatch.setattr("simplemma.__version__", version)
    assert "Open Database License" in simplemma_credit()
    assert ("NOT cleared for commercial use" not in simplemma_credit()) == is_cleared


def test_the_terms_of_wordfreq_are_said_and_kept(basque, tmp_path, capsys):
    pack = tmp_path / "my.pack"
    train([basque], "is", pack, credit=["Made up, CC0"])
    assert WORDFREQ_CREDIT in capsys.readouterr().err
    assert Pack.load(pack).credits == ("Made up, CC0", WORDFREQ_CREDIT)
    train([basque], "is", pack, wordfreq=False)
    assert Pack.load(pack).credits == ()


def test_a_pack_replaces_no_other_kind_of_file(basque, tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("mine")
    with pytest.raises(FlektaError, match=r"notes\.txt"):
        train([basque], "eu", notes)
    assert notes.read_text() == "mine"


def test_simplemma_is_evidence_on_request(basque, folder, install, capsys):
    new("gd", folder, treebank=[basque], simplemma=True, credit=["Made up, CC0"])
    assert "NOT cleared for commercial use" in capsys.readouterr().err
    readme = (folder / "README.md").read_text("utf-8")
    assert "- Made up, CC0\n- A dictionary of simplemma" in readme
    install(folder)
    token = flekta.load("gd").analyze(["mnathan"], candidates=True)[0][0]
    assert "bean" in [candidate.lemma for candidate in token.candidates]


def test_what_is_learnt_of_spelling_reaches_the_tokeniser(folder, install):
    rows = ["1\tL'\tle\tDET", "2\tışık-ı\tışık\tNOUN"]
    sentence = "".join(row + "\t_" * 5 + "\tSpaceAfter=No\n" for row in rows)
    Path("odd.conllu").write_text(f"{sentence}\n" * 20, "utf-8")
    new("qaa", folder, treebank=[Path("odd.conllu")])
    install(folder)
    assert lemmas("qaa", "l'IŞIK-I") == ["le", "ışık"]


def test_forms_licence_and_column_names_reach_the_plugin(basque, folder, install, capsys):
    Path("words.tsv").write_text("dira\tizan\tAUX\n", "utf-8")
    new("eu", folder, treebank=[basque], forms=[Path("words.tsv")], licence="MIT AND CC0-1.0")
    assert project(folder)["license"] == "MIT AND CC0-1.0"
    command = f"flekta language train {basque.name} --lang eu --forms words.tsv -o flekta_basque/"
    assert command in (folder / "README.md").read_text("utf-8")
    install(folder)
    assert "1 listed forms" in capsys.readouterr().err
    assert "testua" in flekta.load("eu").language.files.text_columns
    assert "edun izan" in flekta.load("eu").language.stop_words.read_text("utf-8")


def test_options_that_could_not_work_are_refused(folder):
    with pytest.raises(FlektaError, match="SPDX names"):
        new("eu", folder, licence="free for all")
    with pytest.raises(FlektaError, match="Give --treebank"):
        new("eu", folder, forms=[Path("words.tsv")])


def test_scores_on_a_test_file(basque, folder, tmp_path):
    test = tmp_path / "test.conllu"
    rows = ["1\tKatuak\tkatu\tNOUN", "2\tdu\tanother\tAUX"]
    test.write_text("".join(row + "\t_" * 6 + "\n" for row in rows))
    new("eu", folder, treebank=[basque], test=test)
    assert "| test.conllu | 2 | 50.0 |" in (folder / "README.md").read_text("utf-8")
    with pytest.raises(FlektaError, match="training file too"):
        new("eu", tmp_path / "other", treebank=[basque], test=basque)


def without_lemmas(lines):
    rows = (line.split("\t") for line in lines)
    return ["\t".join([*row[:2], "_", *row[3:]]) if row[0] else "" for row in rows]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (without_lemmas, "line 1: .*LEMMA"),
        (lambda lines: [*lines[:40], lines[40].replace("\t", " "), *lines[41:]], "line 41: "),
        (lambda lines: lines[:17], "line 16: .*2 sentences"),
        (lambda lines: [], "line 1: "),
    ],
)
def test_a_bad_treebank_leaves_nothing(basque, folder, tmp_path, damage, message):
    bad = tmp_path / "bad.conllu"
    bad.write_text("\n".join(damage(basque.read_text("utf-8").split("\n"))), "utf-8")
    with pytest.raises(FlektaError, match=f"bad.conllu, {message}"):
        new("eu", folder, treebank=[bad])
    assert list(tmp_path.iterdir()) == [bad]


def test_an_interrupt_leaves_an_empty_folder_empty(basque, tmp_path, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr("flekta.scaffolding.training.train_pack", interrupt)
    with pytest.raises(KeyboardInterrupt):
        new("eu", tmp_path, treebank=[basque])
    assert list(tmp_path.iterdir()) == []


def test_a_folder_that_is_not_empty_is_refused(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(FlektaError, match="not empty"):
        new("eu", tmp_path)
    with pytest.raises(FlektaError, match="is a file"):
        new("eu", tmp_path / "README.md")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("code", "word", "lemma", "libraries"),
    [
        ("gd", "taighean", "taigh", []),
        ("eu", "mendiak", "mendi", ["nltk>=3.9.1", "PyStemmer>=3.1"]),
        ("qaa", "Abcdefgh", "abcde", []),
    ],
)
def test_without_a_treebank_the_best_back_end_serves(folder, install, code, word, lemma, libraries):
    new(code, folder)
    install(folder)
    assert lemmas(code, word) == [lemma]
    assert project(folder)["dependencies"] == libraries


def test_a_plugin_without_tags_does_without_their_views(folder, install, samples, cli):
    new("qaa", folder, name="Test tongue")
    install(folder)
    corpus = samples / "tr-sample.train.csv"
    Path("study.toml").write_text('[[grid]]\nfeatures = ["auto", "tags", "chunk+lemma"]')
    done = cli("compare", corpus, "--lang", "qaa", "--study", "study.toml")
    assert "auto" in done.stdout and "chunk+lemma" in done.stderr


@pytest.mark.parametrize(
    ("code", "name", "package"),
    [
        ("nb", None, "flekta-norwegian-bokmal"),
        ("pt-BR", None, "flekta-portuguese-br"),
        ("qaa", "Русиньскый", "flekta-qaa"),
        ("cs", None, "flekta-cs"),  # pip would write `flekta_czech` over flekta's own.
    ],
)
def test_names(folder, tmp_path, code, name, package):
    (tmp_path / "own.py").write_text("lemma = str.lower")
    new(code, folder, name=name, lemmatiser="own:lemma")
    assert project(folder)["name"] == package


@pytest.mark.parametrize(("code", "name"), [("Basque", None), ("../eu", None), ("eu", 'a"b')])
def test_bad_names(folder, code, name):
    with pytest.raises(FlektaError, match="such as"):
        new(code, folder, name=name)


class TestOwnLemmatiser:
    def test_a_package_comes_along_with_its_data(self, folder, tmp_path, install):
        own = tmp_path / "my_stemmer"
        own.mkdir()
        (own / "endings.txt").write_text("etan")
        (own / "__init__.py").write_text("")
        (own / "rules.py").write_text(
            "import pathlib, regex, my_stemmer\n"
            "ENDING = pathlib.Path(my_stemmer.__file__).with_name('endings.txt').read_text()\n"
            "def stem(word): return word[:-4] if word.endswith(ENDING) else None\n"
        )
        new("eu", folder, lemmatiser="my_stemmer.rules:stem")
        assert "my_stemmer" not in sys.modules
        assert project(folder)["dependencies"] == ["regex"]
        own.rename("gone")
        install(folder)
        assert lemmas("eu", "MENDIETAN 12 ezezaguna") == ["mendi", "12", "ezeza"]

    def test_an_installed_module_is_a_dependency(self, folder, install):
        new("eu", folder, lemmatiser="regex:escape")
        assert project(folder)["dependencies"] == ["regex"]
        install(folder)
        assert lemmas("eu", "Mendietan") == ["Mendietan"]

    @pytest.mark.parametrize(
        ("spec", "source", "message"),
        [
            ("own", "", "MODULE:FUNCTION"),
            ("absent:stem", "", "no module 'absent'"),
            ("own:stem", "def stem(", "own.py, line 1"),
            ("own:stem", "", "no attribute 'stem'"),
            ("own.py:stem", "stem = len", "give a string"),
            ("own:stem", "from beside import stem", "other files of yours"),
            ("own:stem", "open('beside.py')", "other files of yours"),
        ],
    )
    def test_what_would_not_work_once_installed(self, folder, tmp_path, spec, source, message):
        (tmp_path / "own.py").write_text(source)
        (tmp_path / "beside.py").write_text("stem = str")
        with pytest.raises(FlektaError, match=message):
            new("eu", folder, lemmatiser=spec)
        assert not folder.parent.exists()


@pytest.mark.outside
def test_vectors_bring_related_words_together(folder, install, samples, cli):
    cli("analyze", samples / "tr-sample.train.csv", "--lang", "tr", "-o", "sample.conllu")
    new("qaa", folder, treebank=[Path("sample.conllu")], vectors=True)
    assert "MiniLM" in (folder / "README.md").read_text("utf-8")
    install(folder)
    match, team, bank = flekta.Vectoriser("qaa", "meaning").fit_transform(["maç", "takım", "banka"])
    assert (match @ team.T).sum() > (match @ bank.T).sum()
