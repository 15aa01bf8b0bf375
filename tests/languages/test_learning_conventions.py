import pytest

from flekta.formats.conllu.treebank import parse_treebank
from flekta.scaffolding.orthography import (
    has_dotless_i,
    learn_abbreviations,
    learn_elisions,
    learn_orthography,
    learn_settings,
)
from flekta.scaffolding.word_order import learn_word_order


def treebank(*sentences):
    """A word is `form/UPOS/features/lemma`, and a leading `~` joins it to the one before."""
    lines = []
    for words in map(str.split, sentences):
        for number, word in enumerate(words, 1):
            form, upos, feats, lemma = [*word.removeprefix("~").split("/"), "", "", ""][:4]
            misc = "SpaceAfter=No" if "".join(words[number:]).startswith("~") else ""
            cells = number, form, lemma or form, upos, "", feats, "", "", "", misc
            lines.append("\t".join(str(cell or "_") for cell in cells))
        lines.append("")
    return list(parse_treebank(lines, "test"))


@pytest.mark.parametrize(
    ("sentences", "wanted"),
    [
        (["Osta esim. leipää ~."], ["esim."]),
        (["Napr/ADV//napr ~. toto ~."], ["napr."]),
        (["Ušiel dr ~. Novák ~.", "Spí dr ~. Malý ~."], ["dr."]),
        (["Psy atď/ADV/Abbr=Yes ~."], ["atď. +"]),
        (["Firma s.r.o. spí ~."], ["o."]),
        (["„ ~Spím ~. Choď ~. ~“ povedal ~.", "No ~. ~. ~. spím ~."], []),
        (["It is good ~. it works ~.", *["A good day ~."] * 10], []),
        (["Karol IV ~. a J ~. de Vries ~.", "Je v OSN/PROPN/Abbr=Yes ~."], []),
    ],
)
def test_abbreviations(sentences, wanted):
    assert learn_abbreviations(treebank(*sentences)) == wanted


@pytest.mark.parametrize(
    ("sentence", "wanted"),
    [
        ("Lue e-kirja ~.", ["hyphens_join"]),
        ("Se on EU:n asia ~.", ["endings_after_colon"]),
        ("Čítaj e ~- ~knihu ~.", []),
        ("Er kam am 2. Mai ~.", ["ordinals_before_capitals"]),
        ("Mal ich 2 ~.", []),
        ("Bursa'da/PROPN//Bursa ~.", ["endings_after_apostrophe"]),
        ("Τι κάνεις ~;", ["semicolon_asks"]),
        ("In the U.S. now ~.", ["stops_join"]),
        ("See mailto:me@example.org ~.", []),
        ("П'ять/NUM//п'ять ~.", []),
    ],
)
def test_settings(sentence, wanted):
    assert learn_settings(treebank(*[sentence] * 3)) == wanted
    assert learn_settings(treebank(sentence)) == []


def test_elisions():
    french = "L’ ~homme qu' ~il voit aujourd'hui", "l' ~eau qu' ~on boit aujourd'hui"
    assert learn_elisions(treebank(*french)) == ["l", "qu"]


def test_clitics_are_not_taken_for_endings():
    rows = [
        "1-2\tJohn's\t_",
        "1\tJohn\tJohn",
        "2\t's\t's",
        "3-4\tisn't\t_",
        "3\tis\tbe",
        "4\tn't\tnot",
    ]
    lines = [*(row + "\t_" * 7 for row in rows), ""] * 3
    assert learn_orthography(list(parse_treebank(lines, "test"))) == {"clitics": ["'s", "n't"]}


def test_dotless_i():
    assert has_dotless_i(treebank("Işıq yandı"))
    assert not has_dotless_i(treebank("Yılmaz " + "lives in this city " * 6))


def test_word_order_without_trees():
    finnish = "isän/NOUN/Case=Gen talon/NOUN/Case=Gen takana/ADP on/AUX nähty/VERB"
    order = learn_word_order(treebank(*[f"{finnish} iso/ADJ/Case=Nom kissa/NOUN/Case=Nom"] * 5))
    assert [order.sides[upos] for upos in ("ADJ", "ADP", "AUX")] == [
        ["before"],
        ["after"],
        ["before"],
    ]
    assert order.agreement == ["Case"]
    irish = learn_word_order(treebank(*["chodail/VERB ar/ADP bhord/NOUN mór/ADJ"] * 5))
    assert (irish.sides["ADJ"], irish.sides["ADP"], irish.agreement) == (["after"], ["before"], [])
