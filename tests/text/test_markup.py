from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

import flekta
from flekta.text.markup import without_markup

PARTS = [
    *("kočka", "a", " ", ".", "\n", "<", ">", "&", ";", '"'),
    *("<p>", "</p>", "<b>", "</b>", "<br/>", '<a href="x">', "<!--", "-->", "<style>", "</style>"),
    *("&nbsp;", "&aacute;", "&#269;", "&amp;", "&lt;"),
]


@cache
def analyser():
    return flekta.load("cs", "prefix")


@pytest.mark.parametrize(
    ("marked", "words"),
    [
        ("<P ALIGN=left>k&aacute;va&nbsp;s&#x20;ml&#233;kem</P>", "káva s mlékem"),
        ("<b>K</b>očka<br>pes<td>myš", "Kočka pes myš"),
        ('<!DOCTYPE html><img alt="a > b" src="x.png">text<!-- <p>ne</p> -->', "text"),
        ("<style>p { color: red }</style>a<SCRIPT>if (a<b) x()</SCRIPT>b", "a b"),
        ("<zprava>ahoj<o:p></o:p></zprava>", "ahoj"),
        ("&amp;quot;ano&amp;quot; &lt;b&gt;", '"ano" <b>'),
        ("kam dát <script> a co dál", "kam dát a co dál"),
    ],
)
def test_markup_is_read_as_a_browser_shows_it(marked, words):
    assert without_markup(marked).split() == words.split()


@pytest.mark.parametrize(
    "text",
    ["a<b and c>d", "<UNK> <3 <- <!-- x", "<jana@example.org>", "R&D; AT&T", "x.cz/?a=1&copy=2"],
)
def test_what_only_looks_like_markup_stays(text):
    assert without_markup(text) == text


@given(st.lists(st.lists(st.sampled_from(PARTS), max_size=12).map("".join), max_size=3))
def test_tokens_are_those_of_the_plain_text_and_lie_in_the_users_own(texts):
    documents = analyser().analyze(texts)
    spellings = iter(documents.layer("spelling"))
    for text, document in zip(texts, documents, strict=True):
        assert document.text == text
        assert all(text[token.start : token.end] == token.form for token in document)
        spelt = "".join(next(spellings) for _ in document)
        assert spelt == "".join(without_markup(text).split())


@pytest.mark.parametrize("unit", ["<!--", "<style>", '<a "', "<a ", "&amp;", "<a-"])
def test_unfinished_markup_is_read_once(unit):
    assert without_markup(unit * 20_000 + "end").endswith("end")
