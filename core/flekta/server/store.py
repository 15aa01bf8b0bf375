"""The models and analysers that a service holds, kept warm and up to date with their files."""

from __future__ import annotations

import gc
import logging
import threading
from collections.abc import Collection
from pathlib import Path
from typing import Any

from flekta.analysis.analyser import Analyser
from flekta.analysis.loading import load
from flekta.categorisation.model import Model
from flekta.categorisation.model_file import load_model
from flekta.categorisation.prediction.results import PredictionOptions
from flekta.errors import FlektaError, listed
from flekta.runtime.kernels import compiling_at_once
from flekta.server import answers
from flekta.server.answers import MonitoredModel
from flekta.server.metrics import Metrics
from flekta.server.settings import ServiceSettings
from flekta.server.workers import Workers
from flekta.text.batch import Batch, Metadata

_log = logging.getLogger("flekta")
_SECONDS_BETWEEN_LOOKS = 0.5
# Words, names, numbers and marks, so that every compiled loop is reached in any language.
_WARM_UP_TEXTS = ["Tato data a ta mapa, ve on bir NATO: 12 km!", "Xylopentova kalamita e-mail. Ok?"]
_WARM_UP = Batch(_WARM_UP_TEXTS, Metadata(ids=["1", "2"]))


class NotServedError(FlektaError):
    """A request names a model or a language that the service does not have."""


class ServedModel:
    """A model that follows its file. A request takes `current` once, and so sees one version."""

    def __init__(self, path: Path, backend: str | None) -> None:
        self.name = path.stem
        self._path = path
        self._backend = backend
        self._version = self._version_on_disk()
        self.current = MonitoredModel(load_model(path, backend), self._version)

    @property
    def model(self) -> Model:
        return self.current.model

    @property
    def language(self) -> str:
        return self.model.analyser.language.code

    def refresh(self, metrics: Metrics) -> None:
        """Take up the file if it has changed, unless it cannot be used."""
        version = self._version_on_disk()
        if version == self._version:
            return
        self._version = version
        try:
            model = load_model(self._path, self._backend)
            warm_model(model)
        except Exception as error:  # Whatever the file holds, the old model still works.
            _log.warning("Still serving the old '%s': %s", self.name, error)
            metrics.reloads.labels(self.name, "refused").inc()
        else:
            self.current = MonitoredModel(model, version)
            gc.collect()  # The old model has cycles, and the command collects those only rarely.
            _log.warning("Took up the new '%s'.", self.name)
            metrics.reloads.labels(self.name, "taken").inc()

    def _version_on_disk(self) -> str:
        try:
            status = self._path.stat()
        except OSError:
            return ""
        marks = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        return f"{self.name} {marks}"


class Store:
    """Requests choose among what is here by name. No request can name a file or a back end."""

    def __init__(self, settings: ServiceSettings, workers: int = 1) -> None:
        if not settings.models and not settings.languages:
            raise FlektaError("There is nothing to serve. Name a model, or a language with --lang.")
        analysers = [load(code, settings.backend) for code in settings.languages]
        self._analysers = {analyser.language.code: analyser for analyser in analysers}
        self.models: dict[str, ServedModel] = {}
        for path in map(Path, settings.models):
            if path.stem in self.models:
                raise FlektaError(f"Two models would be called '{path.stem}'. Rename one file.")
            self.models[path.stem] = ServedModel(path, None if analysers else settings.backend)
        self._workers = Workers(workers)
        self._has_warmed_up = False

    @property
    def is_warm(self) -> bool:
        """In every worker, since the next request may reach another."""
        return self._has_warmed_up and self._workers.others_are_warm()

    @property
    def analysers(self) -> dict[str, Analyser]:
        """By language: the one of `--lang`, or else that of the first model in the language."""
        found = dict(self._analysers)
        for served in self.models.values():
            found.setdefault(served.language, served.model.analyser)
        return found

    def model(self, name: str | None, lang: str | None) -> ServedModel:
        if not self.models:
            raise NotServedError("No model is served. Start flekta serve with one.")
        fitting = self.models
        if lang is not None:
            fitting = {key: own for key, own in fitting.items() if own.language == lang}
        if not fitting:
            raise NotServedError(f"No model is for that language. Served: {listed(self.models)}.")
        return fitting[_chosen(name, fitting, "model")]

    def analyser(self, model: str | None, lang: str | None) -> Analyser:
        if model is not None:
            return self.model(model, lang).model.analyser
        analysers = self.analysers
        return analysers[_chosen(lang, analysers, "lang")]

    def drift(self) -> dict[str, dict[str, Any]]:
        """By model: the summary of all workers' latest texts."""
        summaries = {}
        for name, served in self.models.items():
            current = served.current
            summaries[name] = current.drift.summary(self._workers.others_sums(current.version))
        return summaries

    def maintain(self, metrics: Metrics, stopping: threading.Event) -> None:
        """Warm everything up, and then watch the models' files. It takes a thread of its own."""
        for analyser in self._analysers.values():
            warm_analyser(analyser)
        for served in self.models.values():
            warm_model(served.model)
        self._has_warmed_up = True
        self._report()
        _log.warning("Ready.")
        while not stopping.wait(_SECONDS_BETWEEN_LOOKS):
            for served in self.models.values():
                served.refresh(metrics)
            self._report()

    def _report(self) -> None:
        versions = [served.current for served in self.models.values()]
        self._workers.report({own.version: own.drift.sums() for own in versions})


def warm_analyser(analyser: Analyser) -> None:
    with compiling_at_once():
        answers.lemmatise(analyser, _WARM_UP)
        answers.analyze(analyser, _WARM_UP)


def warm_model(model: Model) -> None:
    with compiling_at_once():
        answers.classify(MonitoredModel(model), _WARM_UP, PredictionOptions())
        answers.classify(MonitoredModel(model), _WARM_UP, PredictionOptions(explain=True))
    warm_analyser(model.analyser)


def _chosen(name: str | None, served: Collection[str], field: str) -> str:
    if name is None and len(served) == 1:
        return next(iter(served))
    if name is None:
        raise FlektaError(f'Say which with "{field}". Served: {listed(served)}.')
    if name not in served:
        raise NotServedError(f'That "{field}" is not served. Served: {listed(served)}.')
    return name
