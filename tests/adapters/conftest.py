"""Small real models, trained on Czech sentences that are made here from a few paradigms."""

import hashlib
import http.server
import itertools
import threading

import pytest
from ufal import udpipe

NOUNS = [("kočka", "kočku"), ("ryba", "rybu"), ("žena", "ženu"), ("sova", "sovu")]
VERBS = [("vidět", "vidí", "viděli"), ("hledat", "hledá", "hledali")]
STOP = [(".", ".", "PUNCT", "_")]


def _sentences():
    """A sentence is a list of tokens, and a token a list of words: form, lemma, UPOS, features."""
    for (subject, _), (lemma, form), verb in itertools.product(NOUNS, NOUNS, VERBS):
        thing = [
            [("malou", "malý", "ADJ", "Case=Acc|Gender=Fem|Number=Sing")],
            [(form, lemma, "NOUN", "Case=Acc|Gender=Fem|Number=Sing")],
        ]
        doer = [(subject.title(), subject, "NOUN", "Case=Nom|Gender=Fem|Number=Sing")]
        yield [doer, [(verb[1], verb[0], "VERB", "VerbForm=Fin")], *thing, STOP]
        wish = [("Když", "když", "SCONJ", "_"), ("byste", "být", "AUX", "Mood=Cnd")]
        yield [wish, [(verb[2], verb[0], "VERB", "VerbForm=Part")], *thing, STOP]


def _conllu(sentence):
    forms = [token[0][0] if len(token) == 1 else "Kdybyste" for token in sentence]
    lines = [f"# text = {' '.join(forms[:-1])}."]
    numbers = itertools.count(1)
    for place, token in enumerate(sentence):
        misc = "SpaceAfter=No" if place == len(sentence) - 2 else "_"
        if len(token) > 1:
            lines.append("\t".join(["1-2", forms[place], *"_" * 8]))
        for (form, lemma, upos, feats), number in zip(token, numbers, strict=False):
            tree = ("0", "root") if number == 1 else ("1", "dep")
            lines.append("\t".join([str(number), form, lemma, upos, upos, feats, *tree, "_", misc]))
    return "\n".join(lines) + "\n\n"


@pytest.fixture(scope="session")
def czech_treebank(tmp_path_factory):
    path = tmp_path_factory.mktemp("treebank") / "cs_test.conllu"
    path.write_text("".join(map(_conllu, _sentences())), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def udpipe_model(czech_treebank):
    reader = udpipe.InputFormat.newConlluInputFormat()
    reader.setText(czech_treebank.read_text(encoding="utf-8"))
    sentences, sentence = udpipe.Sentences(), udpipe.Sentence()
    while reader.nextSentence(sentence):
        sentences.push_back(sentence)
    options = "epochs=1;batch_size=20;dimension=16;learning_rate=0.02", "iterations=3", "none"
    path = czech_treebank.with_name("tiny.udpipe")
    path.write_bytes(
        udpipe.Trainer.train("morphodita_parsito", sentences, udpipe.Sentences(), *options)
    )
    return path


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr("flekta.adapters.published.user_cache_path", lambda name: tmp_path / name)
    return tmp_path / "flekta"


class _Files(http.server.BaseHTTPRequestHandler):
    def do_HEAD(self):
        content = self.server.files.get(self.path)
        if content is None:
            self.send_error(404)
            return None
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("ETag", hashlib.md5(content).hexdigest())
        self.send_header("X-Repo-Commit", "0" * 40)  # huggingface_hub asks for these two.
        self.end_headers()
        return content

    def do_GET(self):
        self.server.asked.append(self.path)
        content = self.do_HEAD() or b""
        self.wfile.write(content[: len(content) // 2] if self.path in self.server.cut else content)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    """Serves `files` by path, hangs up halfway through those in `cut`, notes what is `asked`."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), _Files) as server:
        server.files, server.cut, server.asked = {}, set(), []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def check_czech():
    """Asserts what a tagger trained on `czech_treebank` must find."""

    def check(analyser):
        first, second = analyser.analyze(
            ["Sova hledá malou rybu.", "  Kdybyste viděli malou kočku."]
        )
        assert [(t.lemma, t.upos, t.start, t.end) for t in first] == [
            ("sova", "NOUN", 0, 4),
            ("hledat", "VERB", 5, 10),
            ("malý", "ADJ", 11, 16),
            ("ryba", "NOUN", 17, 21),
            (".", "PUNCT", 21, 22),
        ]
        assert (first[3].feats["Case"], first[3].source) == ("Acc", "adapter")
        groups = [(c.kind, [t.form for t in c.tokens]) for c in first.sentences[0].chunks]
        assert ("NG", ["malou", "rybu"]) in groups
        wish = second[0]
        assert (wish.form, wish.lemma, wish.upos, wish.start) == ("Kdybyste", "když", "SCONJ", 2)
        assert (second[1].lemma, second[1].start) == ("vidět", 11)
        return wish

    return check
