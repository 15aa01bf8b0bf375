import hashlib
import json
import shutil

import pytest

import flekta
from flekta.cli.language.install import install
from flekta.plugin import read_treebank, treebank_documents
from flekta.testing import BackendContract

pytestmark = pytest.mark.outside

FILES = {"tokenize": "tokenizer", "mwt": "mwt_expander", "pos": "tagger", "lemma": "lemmatizer"}


@pytest.fixture(scope="session")
def stanza_model(czech_treebank, tmp_path_factory):
    import torch
    from stanza.models import lemmatizer, mwt_expander, tagger, tokenizer
    from stanza.utils.datasets import prepare_tokenizer_data

    torch.set_num_threads(1)
    work, folder = tmp_path_factory.mktemp("stanza_work"), tmp_path_factory.mktemp("stanza")
    text, labels, words = work / "text.txt", work / "labels", work / "mwt.json"
    text.write_text(" ".join(s.text for s in read_treebank(czech_treebank)) + "\n\n", "utf-8")

    def run(program, *arguments, flags=""):
        program.main([*map(str, arguments), *flags.split()])

    def train(program, *arguments, flags):
        name = f"cs_test_{program.__name__.rpartition('.')[2]}.pt"
        saving = "--save_dir", folder, "--save_name", name, "--shorthand", "cs_test", "--cpu"
        run(program, *saving, *arguments, flags=flags)

    run(prepare_tokenizer_data, text, czech_treebank, "-o", labels, "-m", words)
    train(
        tokenizer,
        *("--txt_file", text, "--label_file", labels, "--mwt_json_file", words),
        *("--dev_txt_file", text, "--dev_label_file", labels, "--conll_file", work / "out"),
        flags="--lang cs --hidden_dim 16 --steps 60 --eval_steps 60 --lr0 0.03 --max_seqlen 60 "
        "--batch_size 8 --dropout 0 --unit_dropout 0",
    )
    data = "--train_file", czech_treebank, "--eval_file", czech_treebank
    train(mwt_expander, *data, "--gold_file", czech_treebank, flags="--lang cs --dict_only")
    train(lemmatizer, *data, flags="--dict_only")
    train(
        tagger,
        *data,
        flags="--lang cs --no_pretrain --no_char --hidden_dim 32 --num_layers 1 --max_steps 40 "
        "--eval_interval 40 --lr 0.02 --dropout 0 --word_dropout 0 --deep_biaff_hidden_dim 16 "
        "--composite_deep_biaff_hidden_dim 16",
    )
    return folder


class TestStanza(BackendContract):
    lang = "cs"
    texts = ("Kdybyste viděli malou kočku.", "Žena hledá malou sovu.", "Ryba vidí příliš.")

    @pytest.fixture
    def spec(self, stanza_model):
        return f"stanza:{stanza_model}"


def test_lemmas_tags_offsets_and_words(stanza_model, check_czech):
    wish = check_czech(flekta.load("cs", f"stanza:{stanza_model}"))
    assert [(w.form, w.analysis.lemma) for w in wish.words] == [("Když", "když"), ("byste", "být")]


def test_given_tokens_are_tagged(stanza_model, czech_treebank):
    gold = treebank_documents(read_treebank(czech_treebank))
    tagged = flekta.load("cs", f"stanza:{stanza_model}").annotate(gold)
    for layer in "lemma", "upos":
        assert list(tagged.layer(layer)) == list(gold.layer(layer))


def test_a_folder_without_a_whole_model(stanza_model, tmp_path):
    folder = shutil.copytree(stanza_model, tmp_path / "model")
    (folder / "cs_test_tagger.pt").write_text("damaged")
    with pytest.raises(flekta.FlektaError, match="could not load"):
        flekta.load("cs", f"stanza:{folder}").analyze(["Ahoj"])
    (folder / "cs_test_tagger.pt").unlink()
    with pytest.raises(flekta.FlektaError, match="one Stanza model for 'pos'"):
        flekta.load("cs", f"stanza:{folder}")


class TestDownload:
    @pytest.fixture(autouse=True)
    def repository(self, server, cache, stanza_model, monkeypatch):
        from stanza.resources import common

        czech = {"packages": {"pdtc": dict.fromkeys(FILES, "pdtc")}}
        for processor, name in FILES.items():
            content = (stanza_model / f"cs_test_{name}.pt").read_bytes()
            server.files[f"/cs/{processor}/pdtc.pt"] = content
            czech[processor] = {"pdtc": {"md5": hashlib.md5(content).hexdigest()}}
        resources = json.dumps({"cs": czech, "url": server.url + "/{lang}/{filename}"})
        server.files[f"/resources_{common.DEFAULT_RESOURCES_VERSION}.json"] = resources.encode()
        monkeypatch.setattr(common, "DEFAULT_RESOURCES_URL", server.url)

    def test_once_and_then_offline(self, server, check_czech, capsys):
        install("cs", "stanza")
        assert "commercial" in capsys.readouterr().err
        server.asked.clear()
        install("cs", "stanza")
        check_czech(flekta.load("cs", "stanza"))
        assert server.asked == []

    @pytest.mark.parametrize("fault", ["interrupted", "missing"])
    def test_a_failure_installs_nothing_and_whole_files_are_kept(self, server, fault, check_czech):
        whole = dict(server.files)
        if fault == "interrupted":
            server.cut = {"/cs/lemma/pdtc.pt"}
        else:
            del server.files["/cs/lemma/pdtc.pt"]
        with pytest.raises(flekta.FlektaError, match="nothing was installed"):
            install("cs", "stanza")
        with pytest.raises(flekta.FlektaError, match="language install cs --backend stanza"):
            flekta.load("cs", "stanza")
        server.files, server.cut = whole, set()
        install("cs", "stanza")
        assert server.asked.count("/cs/pos/pdtc.pt") == 1
        check_czech(flekta.load("cs", "stanza"))

    def test_what_stanza_does_not_publish(self):
        with pytest.raises(flekta.FlektaError, match="no model for 'fi'"):
            install("fi", "stanza")
        with pytest.raises(flekta.FlektaError, match="It has: pdtc"):
            install("cs", "stanza:other")
