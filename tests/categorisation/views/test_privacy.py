import re
import zipfile

import numpy as np
import pytest

import flekta
from flekta.categorisation.views.privacy import EMAIL, PUNCTUATION, URL, WORD, kinds_of
from flekta.categorisation.views.word_table import keys_of
from flekta.cli.inspect import inspect
from flekta.text.documents import Documents

VIEWS = "word+lemma+stem+prefix7+stem-wordtag+bigram+lemma-bigram+chars+lead+edges+style+chunk"
# Each pair differs only in what must stay secret.
SECRETS = [
    ("jana.novakova@firma.cz", "petr.dvorak@posta.org"),
    ("mailto:jana@firma.cz", "mailto:petr@posta.org"),
    ("bilgi@ornek.com.tr'ye", "ayse@posta.org.tr'ye"),
    ("https://firma.cz/tajne?klic=abc", "http://posta.org/jine#x"),
    ("www.firma.cz/tajne", "www.posta.org/jine"),
    ("firma.cz/tajne", "posta.org/jine"),
    ("19-2000145399/0800", "86-1234567890/0100"),
    ("CZ6508000000192000145399", "CZ1201000000861234567890"),
    ("TR33 0006 1005 1978 6457 8413 26", "TR12 0001 2009 4520 0058 0000 01"),
    ("4111 1111 1111 1111", "5500 0000 0000 0004"),
    ("4111-1111-1111-1111", "5500-0000-0000-0004"),
    ("4111 - 1111 - 1111", "5500 - 0000 - 0004"),
    ("+420 777 123 456", "+421 602 987 654"),
    ("(0212) 555 12 34'ten", "(0312) 444 98 76'ten"),
    ("GB29 NWBK 6016 1331 9268 19", "GB29 NWBK 1234 5698 7654 32"),
]


@pytest.mark.parametrize("lang", ["cs", "tr"])
@pytest.mark.parametrize(("one", "other"), SECRETS)
def test_no_view_tells_one_secret_from_another(lang, one, other):
    texts = [f"Kontakt ({secret}), platba {secret} dnes." for secret in (one, other)]
    matrix = flekta.Vectoriser(lang, VIEWS).fit_transform(texts).toarray()
    assert (matrix[0] == matrix[1]).all()


def test_short_numbers_and_mentions_stay(terms):
    found = terms("cs", "word", "Roku 1989 psal @jana 12 dopisů, účet 2000 1453 99.")
    assert found.keys() == {"roku", "1989", "psal", "@jana", "12", "dopisů", "účet", "<number>"}


def test_an_address_that_another_tokeniser_cut_up_is_hidden():
    text = "Piš jana@firma.cz či https://firma.cz/tajne hned"
    spans = [match.span() for match in re.finditer(r"\w+|\S", text)]
    documents = Documents.from_spans([text], [[spans]])
    kinds = dict(zip(documents.forms, kinds_of(documents).tolist(), strict=True))
    assert (kinds["jana"], kinds["tajne"], kinds["firma"]) == (EMAIL, URL, URL)
    assert (kinds["Piš"], kinds["či"], kinds["hned"], kinds["."]) == (WORD, WORD, WORD, PUNCTUATION)


@pytest.mark.parametrize("options", [{}, {"features": VIEWS}, {"learner": "tree"}])
def test_the_model_file_holds_no_secret(czech, tmp_path, options):
    texts, labels = czech
    planted = " Pište na tajnyucet@utajeno.cz, https://utajeno.cz/heslo, účet 7391 8264 5507."
    texts = [text + planted * (label == "sport") for text, label in zip(texts, labels, strict=True)]
    flekta.Categoriser("cs", **options).fit(texts, labels).save(tmp_path / "model")
    with zipfile.ZipFile(tmp_path / "model") as bundle:
        manifest = bundle.read("manifest.json").decode()
        keys = np.load(bundle.open("keys.npy"))
    parts = ["tajnyucet@utajeno.cz", "tajny", "utaje", "heslo", "7391", "8264", "5507"]
    assert not re.search("|".join(rf"(?<![\d.]){part}" for part in parts[:4]), manifest)
    assert not re.search(r":[^\"\n]*\b(7391|8264|5507)\b[^\"\n]*\"", manifest)
    assert not np.isin(keys_of(parts), keys).any()


def readable(path):
    with zipfile.ZipFile(path) as bundle:
        return bundle.read("manifest.json").decode()


@pytest.mark.parametrize(
    "options",
    [{}, {"features": VIEWS}, {"features": "lemma", "learner": "tree"}, {"select": "pr:50"}],
)
def test_a_term_of_fewer_than_three_distinct_documents_is_not_spelt_out(tmp_path, options):
    texts = [f"Faktura za {word} nesedí." for word in ("plyn", "vodu", "teplo", "nájem")]
    texts += ["Faktura za plyn xylofon.", "Faktura za vodu xylofon."]
    texts += ["Faktura za teplo zmrzlina."] * 4
    labels = ["platby"] * 4 + ["hesla"] * 6
    flekta.Categoriser("cs", **options).fit(texts, labels).save(tmp_path / "model")
    assert not re.search("xyl|lofo|zmr|rzli", readable(tmp_path / "model"))
    if options.get("learner") != "tree":
        assert re.search("sed", readable(tmp_path / "model"))


def test_a_rare_spelling_of_a_common_term_is_not_spelt_out(tmp_path):
    texts = ["Klíč xaver zde", "Mám xáver doma", "Nový xavér tam", "Prší", "Mrzne", "Sněží"]
    model = flekta.Categoriser("cs", backend="prefix").fit(texts, list("aaabbb"))
    assert "lemma:xaver" in model.model_.names.values()


def test_a_rule_about_a_rare_term_is_shown_without_the_term(tmp_path, capsys):
    texts = ["dnes xylofon", "zítra xylofon", "dnes prší", "zítra mrzne", "včera sněží"]
    model = flekta.Categoriser("cs", "word", learner="tree").fit(texts, list("aabbb"))
    model.save(tmp_path / "model")
    inspect(tmp_path / "model")
    assert re.search(r"if <rare term \d+> > \S+ then a \(2 of 2\)", capsys.readouterr().out)
