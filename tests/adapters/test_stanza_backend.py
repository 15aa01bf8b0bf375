import hashlib
import json
import re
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

        czech = {"packages": {name: dict.fromkeys(FILES, "pdtc") for name in ("default", "pdtc")}}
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

    def test_the_default_package_is_found_under_any_name(self, server, cache, check_czech):
        for path, content in list(server.files.items()):
            del server.files[path]
            renamed = content.replace(b"pdtc", b"renamed") if path.endswith(".json") else content
            server.files[path.replace("pdtc", "renamed")] = renamed
        install("cs", "stanza")
        assert [path.name for path in (cache / "stanza").iterdir()] == ["cs-default"]
        check_czech(flekta.load("cs", "stanza"))

    def test_the_only_package_serves_as_the_default(self, check_czech):
        install("cs", "stanza:pdtc")
        check_czech(flekta.load("cs", "stanza"))

    def test_a_cut_download_through_the_hub_client(self, server, tmp_path, monkeypatch):
        """Stanza's real addresses go through huggingface_hub, here to the local server."""
        from huggingface_hub import constants, hf_hub_url
        from stanza.resources import common

        hub = re.escape(server.url) + "/(?P<repo_id>a/b)/resolve/(?P<revision>v)/(?P<filename>.+)"
        monkeypatch.setattr(common, "_HF_URL_RE", re.compile(hub))
        for name, value in {
            "ENDPOINT": server.url,
            "HUGGINGFACE_CO_URL_TEMPLATE": server.url + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_DISABLE_TELEMETRY": True,
            "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
            "HF_HUB_OFFLINE": False,
            "HF_HUB_CACHE": str(tmp_path / "hub"),
        }.items():
            monkeypatch.setattr(constants, name, value)
        assert hf_hub_url("a/b", "file").startswith(server.url)
        monkeypatch.setattr("time.sleep", lambda seconds: None)  # Between its retries.
        for path, content in list(server.files.items()):
            if path.endswith(".json"):
                server.files[path] = content.replace(b"/{lang}", b"/a/b/resolve/v/{lang}")
            else:
                server.files["/a/b/resolve/v" + path] = content
        server.cut = {"/a/b/resolve/v/cs/lemma/pdtc.pt"}
        with pytest.raises(flekta.FlektaError, match="nothing was installed") as caught:
            install("cs", "stanza")
        assert "\n" not in str(caught.value)
        assert server.cut <= set(server.asked)

    def test_what_stanza_does_not_publish(self):
        with pytest.raises(flekta.FlektaError, match="no model for 'fi'"):
            install("fi", "stanza")
        with pytest.raises(flekta.FlektaError, match="It has: default, pdtc"):
            install("cs", "stanza:other")
