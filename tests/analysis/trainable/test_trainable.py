import itertools
import json
import re
from pathlib import Path

import numpy as np
import pytest

import flekta
from flekta.analysis.trainable.pack import FORMAT, KIND, Pack
from flekta.analysis.trainable.training.treebanks import read_treebanks
from flekta.plugin import Archive, FlektaError, read_archive, write_archive

FORMAT_1 = Path(__file__).parents[2] / "datasets" / "format-1" / "small.pack"
NOUNS = re.findall(r"\w+", "talo kala koulu kirja laiva pallo auto kissa koira sauna juna muna")
VERBS = ["puhu", "sano", "katso", "seiso", "asu", "nauro"]


def sentences():
    """An agglutinative toy, in which `tuli` is a noun before a verb and a verb after a noun."""
    for verb, (noun, place) in itertools.product(VERBS, itertools.pairwise(NOUNS)):
        yield [
            (noun, noun, "NOUN"),
            (verb + "vat", verb + "a", "VERB"),
            (place + "ssa", place, "NOUN"),
        ]
    for verb, noun in zip(VERBS * 2, NOUNS, strict=True):
        yield [("tuli", "tuli", "NOUN"), (verb + "vat", verb + "a", "VERB")]
        yield [(noun, noun, "NOUN"), ("tuli", "tulla", "VERB")]
        yield [(verb + "vat", verb + "a", "VERB"), (f"iso{noun}ssa", f"iso{noun}", "NOUN")]


def conllu(sentences):
    return "".join(
        "".join(
            f"{number}\t{form}\t{lemma}\t{upos}\t_\t_\t_\t_\t_\t_\n"
            for number, (form, lemma, upos) in enumerate([*words, (".", ".", "PUNCT")], 1)
        )
        + "\n"
        for words in sentences
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory, cli):
    folder = tmp_path_factory.mktemp("trainable")
    (folder / "toy.conllu").write_text(conllu(sentences()), encoding="utf-8")
    (folder / "forms.tsv").write_text("vedessä\tvesi\tNOUN\t_\t9\n", encoding="utf-16")
    for pack in "toy.pack", "again.pack":
        options = "--lang", "xx", "--forms", "forms.tsv", "--credit", "A toy.", "-o", pack
        cli("language", "train", "toy.conllu", *options, cwd=folder)
    return folder


def analyse(pack, text, lang="xx"):
    return [(t.lemma, t.upos) for t in flekta.load(lang, f"trained:{pack}").analyze([text])[0]]


def test_unknown_words_are_guessed_from_their_endings(folder):
    _, verb, place, _ = analyse(folder / "toy.pack", "kala tanssuvat metsossa.")
    assert (verb, place) == (("tanssua", "VERB"), ("metso", "NOUN"))


def test_context_chooses_among_lemmas(folder):
    assert analyse(folder / "toy.pack", "tuli sanovat.")[0] == ("tuli", "NOUN")
    assert analyse(folder / "toy.pack", "kissa tuli.")[1] == ("tulla", "VERB")


def test_a_form_list_adds_words(folder):
    assert analyse(folder / "toy.pack", "kala asuvat vedessä.")[2] == ("vesi", "NOUN")


def test_a_word_is_never_offered_as_a_mark_or_number(folder):
    analyser = flekta.load("xx", f"trained:{folder / 'toy.pack'}")
    (token,) = analyser.analyze(["qwrtz"], candidates=True)[0]
    assert token.candidates
    assert not {candidate.upos for candidate in token.candidates} & {"PUNCT", "SYM", "NUM"}


def test_training_is_repeatable_and_keeps_credits(folder):
    assert (folder / "toy.pack").read_bytes() == (folder / "again.pack").read_bytes()
    assert read_archive(folder / "toy.pack", KIND, FORMAT).manifest["credits"] == ["A toy."]


def test_a_pack_serves_only_its_language(folder):
    with pytest.raises(FlektaError, match="Use --lang xx"):
        analyse(folder / "toy.pack", "kala", "cs")


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("bits", lambda bits: bits.astype(np.uint64)),
        ("layouts", lambda layouts: layouts - 1),
        ("layouts", lambda layouts: layouts[1:]),
        ("affix_offsets", lambda offsets: offsets + 100),
        ("traits", lambda traits: traits[1:]),
        ("ranker", lambda weights: weights * np.nan),
        ("forms.edit", lambda column: column.astype(np.uint64) << 40),
        ("forms.lexeme_class", lambda column: column + 100),
        ("tags.outcome", lambda column: column[1:]),
    ],
)
def test_a_damaged_pack_is_refused(folder, tmp_path, name, change):
    whole = read_archive(FORMAT_1 if "." in name else folder / "toy.pack", KIND, FORMAT)
    arrays = {**whole.arrays, name: change(whole.arrays[name])}
    damaged = Archive(whole.manifest, arrays)
    write_archive(tmp_path / "bad.pack", KIND, whole.manifest["format"], damaged)
    with pytest.raises(FlektaError, match="is damaged"):
        Pack.load(tmp_path / "bad.pack")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (conllu([(f, "_", u) for f, _, u in s] for s in sentences()), "line 1: the LEMMA column"),
        (conllu(sentences()).replace("\tVERB\t", " VERB\t", 1), "line 2: CoNLL-U has 10 columns"),
        (conllu(itertools.islice(sentences(), 2)), "line 9: the treebank ends after 2 sentences"),
        (conllu([("_", "_", u) for *_, u in s] for s in sentences()), "line 1: the file has no"),
    ],
    ids=["no lemmas", "malformed", "too short", "no forms"],
)
def test_a_bad_treebank_is_named_with_its_line(tmp_path, text, message):
    (tmp_path / "bad.conllu").write_text(text, encoding="utf-8")
    with pytest.raises(FlektaError, match=f"bad.conllu, {message}"):
        read_treebanks([tmp_path / "bad.conllu"])


def test_a_bad_treebank_leaves_no_pack(cli, tmp_path):
    (tmp_path / "bad.conllu").write_text(conllu(itertools.islice(sentences(), 2)), encoding="utf-8")
    cli("language", "train", "bad.conllu", "--lang", "xx", "-o", "bad.pack", cwd=tmp_path, status=2)
    assert not (tmp_path / "bad.pack").exists()


def test_scores_count_words_and_chunks(cli, tmp_path):
    rows = """\
1 Malý malý ADJ _ Case=Nom 2 amod _ _
2 pes pes NOUN _ Case=Nom 3 nsubj _ _
3 spí spinkat VERB _ _ 0 root _ _
4 v v ADP _ _ 3 case _ _
5 boudě bouda X _ Case=Dat 3 obl _ SpaceAfter=No
6 . ? PUNCT _ _ 3 punct _ _
"""
    (tmp_path / "gold.conllu").write_text(rows.replace(" ", "\t"), encoding="utf-8")
    done = cli("language", "score", "gold.conllu", "--lang", "cs", "--json", cwd=tmp_path)
    assert json.loads(done.stdout) == {
        "treebank": "gold.conllu",
        "tokens": 5,
        "lemma": 80,
        "upos": 80,
        "case": 66.67,
        "token_f1": 100,
        "sentence_f1": 100,
        "chunk_recall": 50,
        "chunk_precision": 50,
    }
