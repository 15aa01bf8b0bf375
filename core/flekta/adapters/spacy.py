"""Any spaCy pipeline as a back end."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from flekta.adapters.tagger import OutsideTagger, Span, Tagged
from flekta.plugin import FlektaError, Language, Steps, Workers, checksum_of

# They cost time, and change no token, lemma or tag.
_UNUSED = ("ner", "textcat", "textcat_multilabel", "spancat", "entity_linker")
_TAGGING = {"morphologizer", "tagger", "attribute_ruler", "flekta"}
_ANY_LANGUAGE = "xx"


def load(language: Language, model: str | None) -> Steps:
    if model is None:
        raise FlektaError("Name an installed pipeline or a folder: --backend spacy:NAME")
    folder = _folder(model)
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    checksum = checksum_of(*(path for path in files if "__pycache__" not in path.parts))
    name = folder if Path(model).expanduser().is_dir() else folder.name
    workers = Workers(Spacy, (name, checksum), 150_000)
    code, gives_tags = workers.call("describe")
    if code not in (language.code, _ANY_LANGUAGE):
        logging.getLogger("flekta").warning("%s is for '%s', not '%s'.", model, code, language.code)
    return Steps([OutsideTagger(workers)], checksum, gives_tags)


def _folder(model: str) -> Path:
    from spacy import util

    if (folder := Path(model).expanduser()).is_dir():
        return folder.resolve()
    # spaCy itself would import any module of that name.
    installed = util.get_installed_models()
    if (name := model.replace("-", "_")) not in installed:
        raise FlektaError(
            f"There is no spaCy pipeline or folder '{model}'. Installed: "
            f"{', '.join(installed) or 'none'}. To get one: python -m spacy download NAME"
        )
    return Path(util.get_package_path(name))


class Spacy:
    def __init__(self, name: str | Path, checksum: str) -> None:
        import spacy

        try:
            self._nlp = spacy.load(name, exclude=_UNUSED)
        except (OSError, ValueError) as error:
            raise FlektaError(f"spaCy could not load {name}: {error}") from error
        self._metas = [self._nlp.get_pipe_meta(pipe) for pipe in self._nlp.pipe_names]
        if not any("token.is_sent_start" in meta.assigns for meta in self._metas):
            self._nlp.add_pipe("sentencizer", "sentences_for_flekta")

    def describe(self) -> tuple[str, bool]:
        """The pipeline's language, and whether it gives tags."""
        return self._nlp.lang, any(meta.factory in _TAGGING for meta in self._metas)

    def read(self, texts: Sequence[str]) -> list[list[list[Span]]]:
        return [
            [[_span(token) for token in sentence if not token.is_space] for sentence in doc.sents]
            for doc in self._nlp.pipe(texts)
        ]

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[Tagged]]:
        from spacy.tokens import Doc

        docs = (Doc(self._nlp.vocab, words=list(forms)) for forms in sentences)
        tagged = [list(map(_tagged, doc)) for doc in self._nlp.pipe(docs)]
        if list(map(len, tagged)) != list(map(len, sentences)):
            raise FlektaError("This spaCy pipeline merges or splits tokens. Give it plain text.")
        return tagged


def _span(token: Any) -> Span:
    return token.idx, token.idx + len(token), (_tagged(token),)


def _tagged(token: Any) -> Tagged:
    return token.text, token.lemma_, token.pos_.replace("SPACE", ""), str(token.morph)
