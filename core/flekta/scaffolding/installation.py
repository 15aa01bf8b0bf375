"""The steps from a treebank of the catalogue to an installed language, and back."""

from __future__ import annotations

import json
import shlex
import shutil
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeAlias
from urllib.parse import urlparse
from urllib.request import url2pathname

from flekta.analysis import installed
from flekta.analysis.analyser import Analyser
from flekta.analysis.discovery import registry
from flekta.analysis.installed import InstalledLanguage, Manifest, languages_folder
from flekta.analysis.trainable.training.treebanks import read_treebanks
from flekta.analysis.treebank_catalogue import Treebank, finished_plugins
from flekta.errors import FlektaError
from flekta.formats.conllu.treebank import TreebankSentence, read_treebank
from flekta.scaffolding import orthography
from flekta.scaffolding.download import HOST, download
from flekta.scaffolding.lemmatiser import VERSION_DIGITS
from flekta.scaffolding.naming import PluginNames
from flekta.scaffolding.rendering import render
from flekta.scaffolding.stop_words import learn_stop_words
from flekta.scaffolding.training import AnalyserScores, PackTrainer, WordSources, collector_paused
from flekta.scaffolding.word_order import learn_word_order
from flekta.text.batch import batches_of
from flekta.text.identity import checksum_of

Progress: TypeAlias = Callable[[str], AbstractContextManager[Callable[[int], None]]]

_TEST_FILE = "-test.conllu"


@dataclass(frozen=True)
class Installation:
    """What a user asks of `flekta language install`, and how to keep them informed."""

    code: str
    treebank: Treebank
    say: Callable[[str], None]
    progress: Progress
    mirror: str | None = None
    vectors: bool = False
    simplemma: bool = False

    def run(self) -> AnalyserScores:
        """Gives the scores on the test file. The data folder is not touched before the end."""
        if self.vectors:
            _check_libraries_for_vectors()
        _check_writable(languages_folder())
        with TemporaryDirectory(prefix="flekta-") as scratch:
            files = [self._fetch(Path(scratch, name)) for name in self.treebank.files]
            (test,) = [file for file in files if file.name.endswith(_TEST_FILE)]
            folder = Path(scratch, self.code)
            with collector_paused():
                sentences = read_treebanks([file for file in files if file != test])
                manifest = self._learn(sentences, folder)
            scores = AnalyserScores.of(_analyser_in(folder), read_treebank(test))
            replace(manifest, lemma_accuracy=scores.tags.lemma).save(folder)
            if self.vectors:
                self._build_vectors(sentences, folder)
            _move_in(folder)
        return scores

    def _fetch(self, target: Path) -> Path:
        with self.progress(f"Bytes of {target.name}") as advance:
            download(self.treebank, self.mirror or HOST, target, advance)
        self.say(f"Downloaded and checked {target.name}: {target.stat().st_size / 1e6:.1f} MB.")
        return target

    @property
    def _credit(self) -> str:
        treebank = self.treebank
        return f"{treebank.repository}, commit {treebank.commit} ({treebank.licence})"

    def _learn(self, sentences: Sequence[TreebankSentence], folder: Path) -> Manifest:
        render(
            folder / installed.ABBREVIATIONS,
            abbreviations=orthography.learn_abbreviations(sentences),
        )
        render(folder / installed.STOP_WORDS, stop_words=learn_stop_words(sentences))
        names, order = PluginNames.of(self.code, None), learn_word_order(sentences)
        render(folder / installed.GRAMMAR, names=names, order=order, from_treebank=True)
        manifest = Manifest(
            self.treebank.licence + (" and ODbL" if self.simplemma else ""),
            orthography.learn_orthography(sentences),
            order.dependents_follow,
        )
        sources = WordSources(simplemma=self.simplemma, credits=[self._credit])
        trainer = PackTrainer(manifest.language_in(folder), sources)
        for line in trainer.summary(sentences, self._credit):
            self.say(line)
        with self.progress("Training"):
            trainer.train(sentences, folder / installed.PACK)
        manifest = replace(manifest, version=checksum_of(folder / installed.PACK)[:VERSION_DIGITS])
        manifest.save(folder)
        return manifest

    def _build_vectors(self, sentences: Sequence[TreebankSentence], folder: Path) -> None:
        from flekta.scaffolding.vectors import build_table

        self.say("Building word vectors. This takes a few minutes.")
        texts = batches_of(sentence.text for sentence in sentences)
        path = folder / installed.VECTORS
        with self.progress("Reading words") as advance:
            build_table(_analyser_in(folder), path, texts, credits=[self._credit], advance=advance)


def remove_language(code: str) -> Path:
    """Gives the folder that it was in."""
    folder = languages_folder() / code
    if not _holds_language(folder):
        codes = ", ".join(other.name for other in installed.installed_folders()) or "none"
        raise FlektaError(f"'{code}' is not an installed language. Installed: {codes}.")
    # Out of sight first, so that an interrupted removal leaves no half of a language.
    with TemporaryDirectory(prefix=".", dir=folder.parent) as hidden:
        folder.rename(Path(hidden, code))
    registry.cache_clear()
    return folder


def _holds_language(folder: Path) -> bool:
    return (folder / installed.MANIFEST).exists()


def plugin_command(code: str) -> str | None:
    """What installs the language's finished plugin from the source that flekta came from."""
    if code not in finished_plugins():
        return None
    plugin = finished_plugins()[code].folder
    source = json.loads(distribution("flekta").read_text("direct_url.json") or "{}")
    if "vcs_info" in source:
        commit = source["vcs_info"]["commit_id"]
        return shlex.join(["pip", "install", f"git+{source['url']}@{commit}#subdirectory={plugin}"])
    if "dir_info" in source:
        folder = Path(url2pathname(urlparse(source["url"]).path), plugin)
        if folder.is_dir():
            return shlex.join(["pip", "install", str(folder)])
    return f"pip install ./{plugin}  # in a clone of flekta"


def _analyser_in(folder: Path) -> Analyser:
    plugin = InstalledLanguage(folder)
    return Analyser(plugin.language, plugin.backend, plugin.backend.load(plugin.language, None))


def _check_libraries_for_vectors() -> None:
    from flekta.categorisation.views.teacher import INSTALL

    if not all(map(find_spec, ("sentence_transformers", "wordfreq"))):
        raise FlektaError(f"--vectors needs the extra `embedding`. Run: {INSTALL}")


def _check_writable(folder: Path) -> None:
    """So that nobody waits for the training to hear of it."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    try:
        TemporaryDirectory(prefix=".", dir=nearest).cleanup()
    except OSError as error:
        raise FlektaError(
            f"Cannot write in {nearest}: {error.strerror}. "
            "Name another folder for languages in the variable FLEKTA_LANGUAGES."
        ) from error


def _move_in(folder: Path) -> None:
    """It comes into sight in one step, and takes the place of an earlier installation."""
    target = languages_folder() / folder.name
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".", dir=target.parent) as hidden:
        copy = shutil.copytree(folder, Path(hidden, "new"))
        if _holds_language(target):
            target.rename(Path(hidden, "old"))
        copy.rename(target)
    registry.cache_clear()
