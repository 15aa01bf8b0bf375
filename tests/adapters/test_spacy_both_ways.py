import pickle

import pytest

import flekta
from flekta.plugin import read_treebank
from flekta.testing import BackendContract

pytestmark = pytest.mark.outside


@pytest.fixture(scope="session")
def spacy_model(czech_treebank, tmp_path_factory):
    import spacy

    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("cs")
    encoder = {
        "@architectures": "spacy.HashEmbedCNN.v2",
        "width": 16,
        "depth": 1,
        "embed_size": 200,
        "window_size": 1,
        "maxout_pieces": 2,
        "subword_features": True,
        "pretrained_vectors": None,
    }
    model = {"model": {"@architectures": "spacy.Tagger.v2", "tok2vec": encoder}}
    nlp.add_pipe("morphologizer", config=model)
    nlp.add_pipe("trainable_lemmatizer", config={**model, "min_tree_freq": 1})
    examples = []
    for sentence in read_treebank(czech_treebank):
        analyses = [token.analysis for token in sentence.tokens]
        gold = {
            "lemmas": [analysis.lemma for analysis in analyses],
            "pos": [analysis.upos for analysis in analyses],
            "morphs": [analysis.feats for analysis in analyses],
        }
        examples.append(spacy.training.Example.from_dict(nlp.make_doc(sentence.text), gold))
    optimiser = nlp.initialize(lambda: examples)
    optimiser.learn_rate = 0.02
    for _ in range(30):
        nlp.update(examples, sgd=optimiser)
    folder = tmp_path_factory.mktemp("spacy")
    nlp.to_disk(folder)
    return folder


class TestSpacy(BackendContract):
    lang = "cs"
    texts = ("Kdybyste viděli malou kočku.", "Žena hledá malou sovu.", "Ryba vidí příliš.")

    @pytest.fixture
    def spec(self, spacy_model):
        return f"spacy:{spacy_model}"


def test_lemmas_tags_and_offsets(spacy_model, check_czech):
    check_czech(flekta.load("cs", f"spacy:{spacy_model}"))


def test_a_pipeline_without_a_tagger_gives_no_tags(tmp_path):
    import spacy

    spacy.blank("cs").to_disk(tmp_path)
    analyser = flekta.load("cs", f"spacy:{tmp_path}")
    assert not analyser.gives_tags
    assert [t.source for t in analyser.analyze(["Kočky spí"])[0]] == ["fallback", "fallback"]


def test_a_name_that_is_no_pipeline_is_not_imported():
    with pytest.raises(flekta.FlektaError, match="no spaCy pipeline or folder 'this'"):
        flekta.load("cs", "spacy:this")


def test_the_component_gives_spacy_turkish():
    import spacy

    nlp = spacy.blank("tr")
    nlp.add_pipe("flekta")
    texts = ["Küçük çocuklar  okula gitti.\nIşıklar söndü.", "", " "]
    doc, empty, blank = pickle.loads(pickle.dumps(nlp)).pipe(texts)
    assert [t.lemma_ for t in doc if t.is_alpha] == ["küçük", "çocuk", "okul", "git", "ışık", "sön"]
    assert (doc[3].pos_, doc[3].morph.get("Case")) == ("NOUN", ["Dat"])
    assert ("NG", "Küçük çocuklar") in [(span.label_, span.text) for span in doc.spans["chunks"]]
    assert [sentence[0].text for sentence in doc.sents] == ["Küçük", "Işıklar"]
    assert (len(empty), len(blank)) == (0, 1)


def test_the_component_keeps_sentences_and_survives_saving(udpipe_model, tmp_path):
    import spacy

    nlp = spacy.blank("cs")
    nlp.add_pipe("sentencizer", config={"punct_chars": [";"]})
    nlp.add_pipe("flekta", config={"backend": f"udpipe:{udpipe_model}"})
    nlp.to_disk(tmp_path)
    doc = spacy.load(tmp_path)("Sova hledá malou rybu; Žena vidí malou kočku")
    assert [sentence[1].lemma_ for sentence in doc.sents] == ["hledat", "vidět"]


def test_documents_become_docs():
    texts = [" Küçük çocuklar\u00a0okula  gitti.\n\nEvler yandı. ", ""]
    doc, empty = flekta.to_spacy(flekta.load("tr").analyze(texts))
    assert [doc.text, empty.text] == texts
    assert [(t.lemma_, t.pos_) for t in doc if t.text == "okula"] == [("okul", "NOUN")]
    assert [sentence.text.split()[0] for sentence in doc.sents] == ["Küçük", "Evler"]
    assert (doc.spans["chunks"][0].label_, doc.spans["chunks"][0].text) == ("NG", "Küçük çocuklar")


def test_a_doc_keeps_the_markup_between_its_words():
    text = "<p>Kočky <b>se</b> včera myly.</p>"
    (doc,) = flekta.to_spacy(flekta.load("cs").analyze([text]))
    assert doc.text == text
    assert [token.lemma_ for token in doc if token.lemma_] == ["kočka", "se", "včera", "mýt", "."]
    verb_parts = [(span.text, span.id_) for span in doc.spans["chunks"] if span.label_ == "VG"]
    assert verb_parts == [("se", "VG:12"), ("myly", "VG:12")]
