"""The steps from a request to a package that pip can install."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from types import ModuleType

from flekta.analysis.analyser import Analyser
from flekta.analysis.declarations import API_VERSION, Backend, Language
from flekta.analysis.known_languages import domains_of, file_habits_of
from flekta.analysis.loading import find_backend, steps_of
from flekta.analysis.trainable.training.treebanks import read_treebanks
from flekta.errors import FlektaError
from flekta.formats.conllu.treebank import read_treebank
from flekta.scaffolding import orthography
from flekta.scaffolding.examples import choose_examples
from flekta.scaffolding.lemmatiser import VERSION_DIGITS, include_lemmatiser
from flekta.scaffolding.naming import PluginNames
from flekta.scaffolding.rendering import render
from flekta.scaffolding.request import PluginRequest
from flekta.scaffolding.staging import imported, staged
from flekta.scaffolding.stop_words import learn_stop_words
from flekta.scaffolding.training import AnalyserScores, PackTrainer, collector_paused
from flekta.scaffolding.word_order import learn_word_order
from flekta.text.batch import batches_of
from flekta.text.identity import checksum_of

# The best first. The first two serve only if their model has been downloaded.
_READY_MADE = ("stanza", "udpipe", "simplemma", "snowball")


def make_plugin(request: PluginRequest, folder: Path, say: Callable[[str], None]) -> PluginDraft:
    """Write the plugin to a new or empty folder. After an error the folder is as it was."""
    with staged(folder) as stage:
        with collector_paused():
            draft = PluginDraft(request, stage)
            draft.declare()
        # The plugin is tried in another working folder.
        form_lists = [path.absolute() for path in request.sources.form_lists]
        sources = replace(request.sources, form_lists=form_lists)
        with imported(stage, draft.packages) as plugin:
            if draft.sentences:
                trainer = PackTrainer(plugin.LANGUAGE, sources)
                for line in trainer.summary(draft.sentences):
                    say(line)
                with collector_paused():
                    draft.train(trainer)
            analyser = _analyser_of(plugin)
            draft.try_out(analyser)
            if request.vectors:
                say("Building word vectors. This takes a few minutes.")
                draft.build_vectors(analyser)
        draft.describe()
    return draft


class PluginDraft:
    """What is known of the plugin so far. The templates read it as `plugin`."""

    def __init__(self, request: PluginRequest, stage: Path) -> None:
        self.request, self.names = request, PluginNames.of(request.code, request.name)
        self._stage, self._package = stage, stage / self.names.module
        self._package.mkdir()
        self.sentences = read_treebanks(request.treebanks) if request.treebanks else []
        self._order = learn_word_order(self.sentences)
        self._settings = orthography.learn_orthography(self.sentences)
        self._test = read_treebank(request.test) if request.test else []
        if request.test and not self._test:
            raise FlektaError(f"{request.test}, line 1: there is no sentence to score on.")
        spec = request.lemmatiser
        self.lemmatiser = include_lemmatiser(spec, self._package) if spec else None
        self.ready_backend = None if self.sentences or spec else _best_at_hand(self.names.code)
        self.credits: Sequence[str] = request.sources.credits
        self.scores: AnalyserScores | None = None
        self.examples: Mapping[str, str] = {}

    @property
    def packages(self) -> list[str]:
        return [self.names.module, *(self.lemmatiser.packages if self.lemmatiser else ())]

    @property
    def libraries(self) -> Sequence[str]:
        if self.ready_backend:
            return shlex.split(self.ready_backend.install)[2:]  # After `pip install`.
        return self.lemmatiser.libraries if self.lemmatiser else []

    @property
    def training_command(self) -> str:
        """What trains the pack again, in the plugin's folder and with its sources beside it."""
        sources = self.request.sources
        words = [path.name for path in self.request.treebanks] + ["--lang", self.names.code]
        for path in sources.form_lists:
            words += ["--forms", path.name]
        if sources.simplemma:
            words.append("--simplemma")
        if not sources.wordfreq:
            words.append("--no-wordfreq")
        for credit in sources.credits:
            words += ["--credit", credit]
        pack = f"{self.names.module}/data/{self.names.slug}.pack"
        return shlex.join(["flekta", "language", "train", *words, "-o", pack])

    def declare(self) -> None:
        sentences, data = self.sentences, self._package / "data"
        self._write(
            data / "abbreviations.txt", abbreviations=orthography.learn_abbreviations(sentences)
        )
        self._write(data / "chunks.txt", order=self._order, from_treebank=bool(sentences))
        self._write(data / "stop-words.txt", stop_words=learn_stop_words(sentences))
        (self._package / "py.typed").touch()
        self._write_module()

    def _write_module(self) -> None:
        sentences = self.sentences
        sources = [*self.request.treebanks, *self.request.sources.form_lists]
        self._write(
            self._package / "__init__.py",
            api=API_VERSION,
            settings=self._settings,
            dotless_i=orthography.has_dotless_i(sentences),
            domains=domains_of(self.names.code),
            files=asdict(file_habits_of(self.names.code)),
            dependents_follow=self._order.dependents_follow,
            version=checksum_of(*sources)[:VERSION_DIGITS],
        )

    def train(self, trainer: PackTrainer) -> None:
        if not self._test:
            self.scores = trainer.hold_out(self.sentences)
        trainer.train(self.sentences, self._package / "data" / f"{self.names.slug}.pack")
        self.credits = trainer.credits

    def try_out(self, analyser: Analyser) -> None:
        try:
            self.examples = choose_examples(analyser, self.sentences)
            if self._test:
                self.scores = AnalyserScores.of(analyser, self._test)
        except Exception as error:
            if self.lemmatiser is None:
                raise
            raise FlektaError(
                f"{self.request.lemmatiser} failed inside the plugin: {error!r}. It must take a "
                "word and give a string or None. If it needs other files of yours, put them with "
                "it in one folder and name that: --lemmatiser FOLDER.MODULE:FUNCTION"
            ) from error

    def build_vectors(self, analyser: Analyser) -> None:
        from flekta.scaffolding.vectors import build_table

        texts = batches_of(sentence.text for sentence in self.sentences)
        path = self._package / "data" / "meaning.vectors"
        table = build_table(analyser, path, texts, credits=self.request.sources.credits)
        self.credits = list(dict.fromkeys([*self.credits, *table.sources]))

    def describe(self) -> None:
        self._write_module()  # Again, now with its score.
        for name in "pyproject.toml", "README.md", "tests/examples.tsv":
            self._write(self._stage / name)
        self._write(self._stage / "tests" / f"test_{self.names.slug}.py", "test_plugin.py")

    def _write(self, path: Path, template: str | None = None, **more: object) -> None:
        render(path, template, plugin=self, names=self.names, **more)


def _best_at_hand(code: str) -> Backend:
    language = Language(code, code, default_backend="")
    for name in _READY_MADE:
        with suppress(FlektaError):
            steps_of(language, name)
            return find_backend(language, name)[0]
    return find_backend(language, "prefix")[0]


def _analyser_of(plugin: ModuleType) -> Analyser:
    language = plugin.LANGUAGE
    backend = getattr(plugin, "BUILTIN", None) or find_backend(language, None)[0]
    return Analyser(language, backend, backend.load(language, None))
