"""UDPipe 1. Its failures raise nothing, and it holds the GIL."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from ufal import udpipe

from flekta.adapters.published import cache_of, names, not_downloaded
from flekta.adapters.tagger import OutsideTagger, Span, Tagged
from flekta.plugin import FlektaError, Language, Steps, Workers, checksum_of

_REPOSITORY = "https://lindat.mff.cuni.cz/repository/server/api/core/bitstreams/handle/11234/1-3131"
_RELEASE = "-ud-2.5-191206.udpipe"


def load(language: Language, model: str | None) -> Steps:
    if model and not _is_published(model):
        path = Path(model).expanduser()
        if not path.is_file():
            raise FlektaError(f"There is no UDPipe model file {model}.")
    elif not (path := _cached(language, model)).is_file():
        raise not_downloaded(language, "udpipe", model)
    checksum = checksum_of(path)
    return Steps([OutsideTagger(Workers(UDPipe, (path.resolve(), checksum), 20_000))], checksum)


def download(language: Language, model: str | None) -> Path:
    import pooch

    def fetch_and_check(url: str, file: str, _: object) -> None:
        pooch.HTTPDownloader(progressbar=True)(url, file, None)
        # No checksums are published, and a captive portal answers any address with a page.
        if udpipe.Model.load(file) is None:
            raise OSError(f"{url} did not give a UDPipe model")

    path = _cached(language, model)
    url = f"{os.environ.get('FLEKTA_UDPIPE_URL', _REPOSITORY)}/{path.name}"
    pooch.get_logger().setLevel("WARNING")
    pooch.retrieve(url, None, path.name, path.parent, downloader=fetch_and_check)
    return path


def _is_published(model: str) -> bool:
    return any(model in treebanks for treebanks in names()["udpipe"].values())


def _cached(language: Language, model: str | None) -> Path:
    published = names()["udpipe"].get(language.code, [])
    name = model or language.official_models.get("udpipe") or next(iter(published), None)
    if name is None or (model and model not in published):
        raise FlektaError(
            f"UDPipe's published models for '{language.code}': {', '.join(published) or 'none'}. "
            "To use a file of your own: --backend udpipe:FILE"
        )
    return cache_of("udpipe") / f"{name}{_RELEASE}"


class UDPipe:
    def __init__(self, path: Path, checksum: str) -> None:
        """With the checksum among its arguments, a file that has changed is loaded again."""
        self._path = path
        self._model = udpipe.Model.load(str(path))
        if self._model is None:
            raise FlektaError(f"{path} is damaged or is not a model for UDPipe 1.")
        self._conllu = udpipe.OutputFormat.newConlluOutputFormat()

    def read(self, texts: Sequence[str]) -> list[list[list[Span]]]:
        return [list(self._sentences(text)) for text in texts]

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[Tagged]]:
        tagged = []
        for forms in sentences:
            sentence = udpipe.Sentence()
            for form in forms:
                sentence.addWord(form)
            tagged.append(list(map(_tagged, self._rows(sentence))))
        return tagged

    def _sentences(self, text: str) -> Iterator[list[Span]]:
        # A used tokeniser would count characters on from the last text.
        tokeniser = self._model.newTokenizer("ranges")
        if tokeniser is None:
            raise FlektaError(f"{self._path} has no tokeniser. It can only tag tokens in CoNLL-U.")
        tokeniser.setText(text)
        sentence = udpipe.Sentence()
        while tokeniser.nextSentence(sentence):
            yield list(_spans(self._rows(sentence)))

    def _rows(self, sentence: udpipe.Sentence) -> Iterator[list[str]]:
        """Tag a sentence. Reading it as CoNLL-U is much quicker than asking for each field."""
        error = udpipe.ProcessingError()
        if not self._model.tag(sentence, udpipe.Model.DEFAULT, error):
            raise FlektaError(f"UDPipe could not tag with {self._path}: {error.message}")
        lines = self._conllu.writeSentence(sentence).split("\n")
        return (line.split("\t") for line in lines if line[:1].isdigit())


def _spans(rows: Iterator[list[str]]) -> Iterator[Span]:
    for row in rows:
        start, end = row[9].rpartition("TokenRange=")[2].partition("|")[0].split(":")
        first, _, last = row[0].partition("-")
        words = islice(rows, int(last) - int(first) + 1) if last else [row]
        yield int(start), int(end), tuple(map(_tagged, words))


def _tagged(row: list[str]) -> Tagged:
    return row[1], row[2], row[3], row[5]
