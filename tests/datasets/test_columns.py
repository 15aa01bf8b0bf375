"""Which row is the header, and which columns are the text and the label."""

import pytest
from saving import CZECH, REVIEWS, documents, pairs, table, texts, workbook

import flekta
from flekta import FlektaError
from flekta.datasets import read

TEXTS = [text for text, _ in CZECH]


@pytest.mark.parametrize(
    ("lang", "header"),
    [
        ("cs", ("Připomínka", "Druh")),
        ("cs", ("Text připomínky", "Druh zprávy")),
        ("cs", ("Co byste nám chtěli vzkázat?", "Druh")),
        ("cs", ("0", "1")),
        ("tr", ("Paylaşım", "Sonuç")),
        ("tr", ("v1", "v2")),
        ("tr", None),
    ],
)
def test_any_names_or_none(saved, lang, header):
    rows = [header, *REVIEWS[lang]] if header else REVIEWS[lang]
    assert pairs(saved("a.csv", table(rows)), lang) == REVIEWS[lang]


def test_the_reader_says_what_it_took(saved, said):
    rows = [
        ("Přehled",),
        (),
        ("Číslo", "Vzkaz", "Druh"),
        *((n, *row) for n, row in enumerate(CZECH)),
    ]
    pairs(path := saved("a.csv", table(rows)))
    assert said.messages == [
        f"Read 8 rows of {path}: 1 title row passed over, text from 'Vzkaz', "
        "labels from 'Druh', ids from 'Číslo'."
    ]


@pytest.mark.parametrize("other", ["sken {}.pdf", "https://example.org/{}", "{}", "ano"])
def test_contents_can_contradict_a_usual_name(saved, other):
    rows = [(other.format(n), *row) for n, row in enumerate(CZECH)]
    assert pairs(saved("a.csv", table([("Dokument", "Vzkaz", "Kategorie"), *rows]))) == CZECH


def test_a_subject_line_is_no_label(saved):
    rows = [(f"Sipariş {n} hakkında", *row) for n, row in enumerate(REVIEWS["tr"])]
    assert pairs(saved("a.csv", table([("Konu", "Mesaj", "Birim"), *rows])), "tr") == REVIEWS["tr"]


def test_a_rare_comment_is_a_note_and_not_the_text(saved):
    rows = [(*row, "Ověřit ještě u skladu." * (n == 2)) for n, row in enumerate(CZECH)]
    assert pairs(saved("a.csv", table([("Vzkaz", "Druh", "Komentář"), *rows]))) == CZECH


def test_file_names_alone_are_no_text(saved):
    with pytest.raises(FlektaError, match="no column of prose"):
        texts(saved("a.csv", "Dokument,Kategorie\na.pdf,byt\nb.pdf,auto\n"))


@pytest.mark.parametrize(
    ("header", "extra", "cause"),
    [
        (
            ("Dotaz", "Druh", "Odpověď"),
            TEXTS[::-1],
            "text could be.*'Dotaz'.*'Odpověď'.*--text-col",
        ),
        (("Zpráva", "Druh", "Komentář"), TEXTS[::-1], "'Zpráva'.*'Komentář'"),
        (
            ("Dotaz", "Druh", "Kanál"),
            ["web", "linka"] * 4,
            "labels could be.*'Druh'.*'Kanál'.*'web'",
        ),
        (("Dotaz", "Téma", "Rubrika"), ["web", "linka"] * 4, "'Téma'.*'Rubrika'.*--label-column"),
    ],
)
def test_two_equally_good_candidates_are_both_shown(saved, header, extra, cause):
    rows = [(*row, cell) for row, cell in zip(CZECH, extra, strict=True)]
    with pytest.raises(FlektaError, match=cause):
        pairs(saved("a.csv", table([header, *rows])))


def test_a_file_sorted_by_label_is_judged_whole(saved):
    rows = [(f"{TEXTS[n % 8]} {n}", "byt" if n < 400 else "auto") for n in range(420)]
    with_others = [(*row, "cs", 1000 // (n + 1)) for n, row in enumerate(rows)]
    assert pairs(saved("a.csv", table([("Vzkaz", "Druh", "Jazyk", "Lajky"), *with_others]))) == rows


@pytest.mark.parametrize(
    "rows",
    [
        [(text, str(n % 2)) for n, text in enumerate(TEXTS, 1)],
        list(zip(TEXTS, ["recenze", "zpráva", "komentář", "zpráva"] * 2, strict=True)),
        [("Paráda", "chvála"), *CZECH],
        [(TEXTS[0], "dotaz"), *CZECH],
        [CZECH[0]] * 3 + [CZECH[1]] * 3,
    ],
)
@pytest.mark.parametrize("options", [{}, {"text_columns": "1", "label_column": "2"}])
def test_a_row_of_data_is_never_the_header(saved, rows, options):
    assert pairs(saved("a.csv", table(rows)), **options) == rows


def test_labels_that_are_usual_names_make_no_second_header(saved):
    rows = [(text, "zpráva", "téma" if n == 5 else "web") for n, text in enumerate(TEXTS)]
    assert texts(saved("a.csv", table([("Vzkaz", "Druh", "Odkud"), *rows]))) == TEXTS


def test_numbers_name_columns_under_a_header_too(saved):
    path = saved("a.csv", table([("Vzkaz", "Druh"), *CZECH]))
    assert pairs(path, text_columns="1", label_column="2") == CZECH


@pytest.mark.parametrize(
    "above",
    [
        [("Zpráva", "za únor"), (), ("Vzkaz", "Kategorie")],
        [("Přehled vzkazů, které přišly v únoru.",), ("Vzkaz", "Druh")],
        [("Vytvořeno", "2024-03-01"), ("Autor", "Eva Malá"), (), ("Vzkaz", "Druh")],
        [("Přehled vzkazů za únor 2024",), ()],
        [("Obsah", "Kategorie"), ("text", "label")],
        [("text", "kategorie"), ("string", "discrete"), ("meta", "class")],
    ],
)
def test_titles_and_further_header_rows_are_passed_over(saved, above):
    assert pairs(saved("a.csv", table([*above, *CZECH], ";"))) == CZECH
    assert pairs(saved("a.xlsx", workbook(A=[*above, *CZECH]))) == CZECH


def test_doubt_about_the_header_is_a_refusal_that_an_option_settles(saved):
    path = saved("a.csv", "Teče kohout,Byt\nNejde motor,Auto\n")
    with pytest.raises(FlektaError, match=r"whether row 1 .* is the header.*--header-row 1"):
        texts(path)
    assert texts(path, header_row=0) == ["Teče kohout", "Nejde motor"]
    assert texts(path, header_row=1) == ["Nejde motor"]


def test_a_single_column(saved):
    for above in (["Recenze", "", "text"], ["Export", "2024-02-01", "text"]):
        assert texts(saved("a.csv", "\n".join([*above, *TEXTS]))) == TEXTS
    assert texts(saved("a.csv", "\n".join(TEXTS))) == TEXTS
    assert texts(saved("a.csv", "\n".join(["Vzkaz", *TEXTS]))) == TEXTS
    assert texts(saved("a.csv", "\n".join(["Dobrý nákup", *TEXTS]))) == ["Dobrý nákup", *TEXTS]


def test_ids_by_number(saved):
    path = saved("a.tsv", table([(f"0{n}", *row) for n, row in enumerate(CZECH)], "\t"))
    assert documents(path, id_column="1")[1] == ("01", ("stížnost",), TEXTS[1])


def test_title_and_body_and_the_other_columns(saved):
    path = saved("a.csv", "Titulek,tělo,labels,label,autor\nGól,Padl.,x,sport,Eva\n")
    (batch,) = flekta.read(path, "cs", text_columns=["titulek", "Tělo"])
    assert batch.texts == ["Gól\n\nPadl."]
    assert batch.metadata.labels == [("sport",)]
    assert batch.metadata.columns == {"labels": ["x"], "autor": ["Eva"]}
    assert batch.metadata.text_columns == ("Titulek", "tělo")


def test_a_model_gets_its_own_text_columns(saved):
    def first(content, remembered):
        return next(
            read(saved("a.csv", content), flekta.load("cs").language, model_columns=remembered)
        ).texts

    assert first("text,body\na,b\n", ["body"]) == ["b"]
    assert first("content,x\na,b\n", ["text"]) == ["a"]
    with pytest.raises(FlektaError, match="no column 'title', which the model was trained on"):
        first("text,body\na,b\n", ["title", "body"])


def test_a_model_remembers_places_and_its_label_column(saved):
    def batch(rows, **remembered):
        language = flekta.load("cs").language
        return next(read(saved("a.csv", table(rows)), language, labelled=True, **remembered))

    assert batch([row[::-1] for row in CZECH], model_columns=["2"]).texts == TEXTS
    assert batch(CZECH, model_columns=["2"]).texts == TEXTS
    rows = [("text", "Druh", "kategorie"), *((*row, "jiná") for row in CZECH)]
    assert batch(rows, model_label="druh").metadata.label_column == "Druh"
