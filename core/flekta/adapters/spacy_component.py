"""`nlp.add_pipe("flekta")`. Every spaCy pipeline imports this module, so it imports little."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.util import minibatch

import flekta

if TYPE_CHECKING:
    from flekta.text.tokeniser.tokeniser import Tokeniser


class Component:
    """Fills lemmas, tags, features and `doc.spans["chunks"]`. spaCy's tokens stay as they are."""

    def __init__(self, lang: str, backend: str | None, dictionary: str | None) -> None:
        self._settings = lang, backend, dictionary
        self._analyser = flekta.load(*self._settings)

    def __reduce__(self) -> tuple[Any, ...]:
        return Component, self._settings

    def __call__(self, doc: Any) -> Any:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Any], batch_size: int = 1000) -> Iterator[Any]:
        from flekta.adapters.conversions import DocFiller

        for batch in minibatch(docs, batch_size):
            self._find_sentences([doc for doc in batch if not doc.has_annotation("SENT_START")])
            tokens = flekta.Documents.from_spans([d.text for d in batch], list(map(_spans, batch)))
            yield from map(DocFiller(batch[0].vocab).fill, batch, self._analyser.annotate(tokens))

    @cached_property
    def _tokeniser(self) -> Tokeniser:
        from flekta.text.tokeniser.tokeniser import Tokeniser

        return Tokeniser(self._analyser.language.orthography)

    def _find_sentences(self, docs: list[Any]) -> None:
        from flekta.adapters.conversions import set_sentences

        for doc, ours in zip(docs, self._tokeniser.tokenise([d.text for d in docs]), strict=True):
            set_sentences(doc, ours)


def _spans(doc: Any) -> list[list[tuple[int, int]]]:
    sentences = ([(t.idx, t.idx + len(t)) for t in s if not t.is_space] for s in doc.sents)
    return list(filter(None, sentences))


def make(
    nlp: Any, name: str, lang: str | None, backend: str | None, dictionary: str | None
) -> Component:
    return Component(lang or nlp.lang, backend, dictionary)


Language.factory(
    "flekta",
    default_config={"lang": None, "backend": None, "dictionary": None},
    assigns=["token.lemma", "token.pos", "token.morph", "token.is_sent_start", "doc.spans"],
    func=make,
)
