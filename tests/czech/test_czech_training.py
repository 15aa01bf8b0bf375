import gzip

import pytest

from flekta.plugin import Analysis
from flekta_czech.training import sources
from flekta_czech.training.conventions import Conventions
from flekta_czech.training.participles import participle_of

VERSE = """\
dobrý dobrý AAMS1----1A----- 60
zavřena zavřít VsQW---XX-AP---P 9
ti ty PH-S3--2-------- 80
ti ti X24------------- 2
"""


@pytest.mark.parametrize(
    ("form", "old", "new"),
    [
        ("všemi", ("všechen", "DET"), ("všechno", "PRON")),
        ("naši", ("náš", "DET"), ("můj", "DET")),
        ("realismu", ("realismus", "NOUN"), ("realizmus", "NOUN")),
        ("nerovnováze", ("rovnováha", "NOUN"), ("nerovnováha", "NOUN")),
        ("nezávislosti", ("závislost", "NOUN"), ("nezávislost", "NOUN")),
        ("nervy", ("nerv", "NOUN"), ("nerv", "NOUN")),
        ("byl", ("být", "VERB"), ("být", "AUX")),
    ],
)
def test_older_conventions_are_mapped(form, old, new):
    analysis = Conventions([], {}, {}).conform(form, Analysis(*old))
    assert (analysis.lemma, analysis.upos) == new


@pytest.mark.parametrize(
    ("form", "verb", "adjective"),
    [
        ("nedodána", "dodat", "dodaný"),
        ("zapomenuto", "zapomenout", "zapomenutý"),
        ("zapomeni", "zapomenout", ""),
        ("kontinenty", "kontinent", ""),
    ],
)
def test_untagged_participles(form, verb, adjective):
    assert participle_of(form, verb) == adjective


def test_sources_are_read_in_one_convention(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "simplemma_evidence", lambda _: (["sám"], ["sám"]))
    lists = {"verse_form_lemma_tag_count": VERSE, "wiktionary_form_lemma_tag": "psa pes N\n"}
    for name, text in lists.items():
        (tmp_path / f"{name}.tsv.gz").write_bytes(gzip.compress(text.replace(" ", "\t").encode()))
    treebank = tmp_path / "old.conllu"
    treebank.write_text("1\tVše\tvšechen\tDET\t_\t_\t_\t_\t_\t_\n", encoding="utf-8")

    found = sources.read_sources([treebank], tmp_path)

    listed = {(form, analysis.lemma, analysis.stem) for form, analysis in found.listed}
    assert {("dobrej", "dobrý", ""), ("zavřena", "zavřený", "zavřít")} <= listed
    assert ("ti", "ti", "") not in listed
    assert {("sám", "samý"), ("psa", "pes")} <= set(zip(*found.evidence, strict=True))
    old, own = found.treebanks.values()
    assert old[0][0][1].lemma == "všechno"
    assert "Case=Dat" in dict(own[0])["ti"].feats
