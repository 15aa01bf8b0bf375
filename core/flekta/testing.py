"""For a plugin's pytest files: the rules that every back end keeps, and a scorer of lemmas."""

from __future__ import annotations

import html
import unicodedata
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path

import pytest

from flekta.analysis.analyser import Analyser
from flekta.analysis.loading import find_backend, load, steps_of
from flekta.hookspecs import hookimpl
from flekta.text.analyses import UPOS_TAGS, Analysis
from flekta.text.documents import Depth, Documents
from flekta.text.markup import without_markup
from flekta.text.tokens import Document

_AWKWARD = {
    "nul": "{0}\0{0} a\0b \0",
    "long token": "{0} " + "x" * 5000 + " " + "ab." * 700 + ": {0}",
    "line ends": "\ufeff{0}\r\n\r\n{0}\u2028{0}\x85{0}\t\x0c\n",
    "spaces": "  {0}\u00a0{0}\u2009\u200b {0}\u00ad ",
    "beyond 16 bits": "😀 {0} 👨‍👩‍👧 𝔸 {0}",
    "half a surrogate pair": "{0} \ud83d {0}",
    "markup": "_ # <UNK> <PAD> | \\ [b] +? {0}",
}


class BackendContract:
    """Subclass it in a pytest file to hold a back end to the rules that every one keeps.

    A back end whose model a fixture makes overrides the fixture `spec`.

    Attributes
    ----------
    lang : str
    backend : str, optional
        By default, the language's own.
    texts : sequence of str
        A few ordinary sentences, best with a multi-word token among them.

    Examples
    --------
    >>> from flekta.testing import BackendContract
    >>> class TestSlovak(BackendContract):
    ...     lang = "sk"
    ...     texts = ("Mačky spali na gauči.", "Keby ste prišli, pomohli by sme vám.")
    """

    lang: str
    backend: str | None = None
    texts: Sequence[str]

    @pytest.fixture
    def spec(self) -> str | None:
        """What a user would type after `--backend`."""
        return self.backend

    @pytest.fixture
    def analyser(self, spec: str | None) -> Analyser:
        return load(self.lang, spec)

    def test_offsets_match_the_text(self, analyser: Analyser) -> None:
        for document in analyser.analyze([*self.texts, " ".join(self.texts)]):
            check_document(document)

    def test_empty_documents_keep_their_place(self, analyser: Analyser) -> None:
        texts = ["", self.texts[0], " \n\n ", "", self.texts[-1], ""]
        filled = [len(document) > 0 for document in analyser.analyze(texts)]
        assert filled == [False, True, False, False, True, False], filled
        assert [len(document) for document in analyser.analyze([""])] == [0]
        assert len(analyser.analyze([])) == 0

    @pytest.mark.parametrize("kind", _AWKWARD)
    def test_awkward_text_loses_nothing(self, analyser: Analyser, kind: str) -> None:
        awkward, after = analyser.analyze([_AWKWARD[kind].format(self.texts[0]), self.texts[-1]])
        check_document(awkward)
        check_document(after)

    def test_decomposed_accents_change_no_lemma(self, analyser: Analyser) -> None:
        decomposed = analyser.analyze([unicodedata.normalize("NFD", text) for text in self.texts])
        for got, wanted in zip(decomposed, analyser.analyze(self.texts), strict=True):
            check_document(got)
            assert [t.lemma for t in got] == [t.lemma for t in wanted], wanted.text

    def test_order_and_company_change_nothing(self, spec: str | None) -> None:
        forwards = _outlines(load(self.lang, spec).analyze(self.texts))
        backwards = _outlines(load(self.lang, spec).analyze(self.texts[::-1]))
        assert backwards[::-1] == forwards, "The order of the documents changed the result."
        analyser = load(self.lang, spec)
        with ThreadPoolExecutor(4) as threads:
            alone = list(threads.map(lambda t: _outlines(analyser.analyze([t]))[0], self.texts))
        assert alone == forwards, "A document alone, on a thread, differs from one in a batch."

    def test_markup_changes_no_lemma(self, analyser: Analyser) -> None:
        escaped = (html.escape(text).encode("ascii", "xmlcharrefreplace") for text in self.texts)
        marked = analyser.analyze([f'<p class="a">{text.decode()}</p>' for text in escaped])
        for got, wanted in zip(marked, analyser.analyze(self.texts), strict=True):
            check_document(got)
            assert [t.lemma for t in got] == [t.lemma for t in wanted], wanted.text

    def test_lemmas_alone_are_those_of_the_full_analysis(self, analyser: Analyser) -> None:
        lemmas = list(analyser.analyze(self.texts, Depth.LEMMAS).layer("lemma"))
        assert lemmas == list(analyser.analyze(self.texts).layer("lemma"))

    def test_another_plugin_may_answer_first(self, spec: str | None) -> None:
        language = load(self.lang, spec).language
        backend, _ = find_backend(language, spec)

        def chained() -> Analyser:
            steps = steps_of(language, spec)
            plugins = [_OneWord(), *steps.plugins]
            return Analyser(language, backend, replace(steps, plugins=plugins))

        texts = [_OneWord.FORM, f"{_OneWord.FORM} {self.texts[0]}", self.texts[-1]]
        analyser = chained()
        alone = [_outlines(analyser.analyze([text]))[0] for text in texts]
        assert alone == _outlines(chained().analyze(texts)), "The batch changed the result."

    def test_given_tokens_are_kept(self, analyser: Analyser) -> None:
        forms = [*self.texts[0].split(), "10 000", "K.", "\0"]
        text = " ".join(forms)
        starts = accumulate((len(form) + 1 for form in forms), initial=0)
        spans = [(start, following - 1) for start, following in pairwise(starts)]
        empty, document = analyser.annotate(Documents.from_spans(["", text], [[], [spans]]))
        assert (len(empty), [(token.start, token.end) for token in document]) == (0, spans)
        check_document(document)

    def test_tags_are_as_declared(self, analyser: Analyser) -> None:
        tags = {token.upos for document in analyser.analyze(self.texts) for token in document}
        assert tags <= {"", *UPOS_TAGS}, f"Not all are UPOS tags: {tags}"
        assert any(tags) or not analyser.gives_tags, "No tags came: declare gives_tags=False."


class _OneWord:
    """A user's own plugin, which knows a word that the back end may not."""

    FORM = "Brexitu"

    @hookimpl
    def morph_analyse(self, forms: Sequence[str]) -> list[list[Analysis] | None]:
        return [[Analysis("brexit", "NOUN")] if form == self.FORM else None for form in forms]


def check_document(document: Document) -> None:
    """Assert that tokens lie in order, cover all but white space and markup, and have lemmas.

    Parameters
    ----------
    document : Document

    Examples
    --------
    >>> from flekta.testing import check_document
    >>> check_document(flekta.load("cs").analyze(["Kočky spaly."])[0])
    """
    text, done = document.text, 0
    for token in document:
        assert token.form.strip(), f"The token at {token.start} is blank."
        assert token.start >= done, f"{token!r} overlaps the token before it."
        assert text[token.start : token.end] == token.form, f"{token!r} is not at its offsets."
        assert _is_blank(text[done : token.start]), f"Lost: {text[done : token.start]!r}"
        assert token.lemma, f"{token!r} has no lemma."
        if token.words:
            assert token.words[0].analysis.lemma == token.lemma, f"{token!r} has another's lemma."
        done = token.end
    assert _is_blank(text[done:]), f"Lost: {text[done:]!r}"
    assert all(map(len, document.sentences)), "A sentence is empty."


def lemma_accuracy(lang: str, path: Path) -> float:
    """The percentage of right lemmas in a file of labelled messages, among tokens with a letter.

    It prints the wrong ones, so pytest shows them when a test fails.

    Parameters
    ----------
    lang : str
    path : pathlib.Path
        A message a line, with spaces between its tokens; `#` starts a line of comment. A token is
        `form/lemma`. A form alone has its lower case for a lemma, and `form/=` has itself.

    Returns
    -------
    float

    Examples
    --------
    >>> from pathlib import Path
    >>> from flekta.testing import lemma_accuracy
    >>> _ = Path("messages.txt").write_text("Dnes spal/spát Petr/= .", encoding="utf-8")
    >>> lemma_accuracy("cs", Path("messages.txt"))
    100.0
    """
    lines = path.read_text(encoding="utf-8").splitlines()
    messages = [list(map(_labelled, line.split())) for line in lines if not line.startswith("#")]
    documents = load(lang).analyze([[form for form, _ in message] for message in messages])
    words = [
        (form, lemma, token.lemma)
        for message, document in zip(messages, documents, strict=True)
        for (form, lemma), token in zip(message, document, strict=True)
        if any(map(str.isalpha, form))
    ]
    assert words, f"{path} has no words."
    mistakes = [f"{form}: {given}, not {lemma}" for form, lemma, given in words if given != lemma]
    for mistake in mistakes:
        print(mistake)
    return 100 * (1 - len(mistakes) / len(words))


def _labelled(token: str) -> tuple[str, str]:
    form, _, lemma = token.partition("/")
    return (form, form if lemma == "=" else lemma or form.lower()) if form else (token, token)


def _is_blank(text: str) -> bool:
    return not without_markup(text).strip()


def _outlines(documents: Documents) -> list[object]:
    return [
        [
            (
                [(token.start, token.form, token.analysis, token.words) for token in sentence],
                [(chunk.kind, [t.start for t in chunk.tokens]) for chunk in sentence.chunks],
            )
            for sentence in document.sentences
        ]
        for document in documents
    ]
