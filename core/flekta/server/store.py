"""The models and analysers that a service holds, kept warm and up to date with their files."""

from __future__ import annotations

import gc
import logging
import threading
from collections.abc import Collection
from pathlib import Path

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

_log = logging.getLogger("flekta")
_SECONDS_BETWEEN_LOOKS = 0.5
# Words, names, numbers and marks, so that every compiled loop is reached in any language.
_WARM_UP_TEXTS = ["Tato data a ta mapa, ve on bir NATO: 12 km!", "Xylopentova kalamita e-mail. Ok?"]


class NotServedError(FlektaError):
    """A request names a model or a language that the service does not have."""


class ServedModel:
    """A model that follows its file. A request takes `current` once, and so sees one version."""

    def __init__(self, path: Path, backend: str | None) -> None:
        self.name = path.stem
        self._path = path
        self._backend = backend
        self._version = self._version_on_disk()
        self.current = MonitoredModel(load_model(path, backend))

    @property
    def model(self) -> Model:
        return self.current.model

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
            self.current = MonitoredModel(model)
            gc.collect()  # The old model has cycles, and the command collects those only rarely.
            _log.warning("Took up the new '%s'.", self.name)
            metrics.reloads.labels(self.name, "taken").inc()

    def _version_on_disk(self) -> tuple[int, ...]:
        try:
            status = self._path.stat()
        except OSError:
            return ()
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


class Store:
    """Requests choose among what is here by name. No request can name a file or a back end."""

    def __init__(self, settings: ServiceSettings) -> None:
        if not settings.models and not settings.languages:
            raise FlektaError("There is nothing to serve. Name a model, or a language with --lang.")
        analysers = [load(code, settings.backend) for code in settings.languages]
        self._analysers = {analyser.language.code: analyser for analyser in analysers}
        self.models: dict[str, ServedModel] = {}
        for path in map(Path, settings.models):
            if path.stem in self.models:
                raise FlektaError(f"Two models would be called '{path.stem}'. Rename one file.")
            self.models[path.stem] = ServedModel(path, None if analysers else settings.backend)
        self.is_warm = False

    @property
    def analysers(self) -> dict[str, Analyser]:
        """By language: the one of `--lang`, or else that of the first model in the language."""
        found = dict(self._analysers)
        for served in self.models.values():
            analyser = served.model.analyser
            found.setdefault(analyser.language.code, analyser)
        return found

    def model(self, name: str | None, lang: str | None) -> ServedModel:
        if not self.models:
            raise NotServedError("No model is served. Start flekta serve with one.")
        fitting = {
            own_name: served
            for own_name, served in self.models.items()
            if lang in (None, served.model.analyser.language.code)
        }
        if not fitting:
            raise NotServedError(f"No model is for that language. Served: {listed(self.models)}.")
        return fitting[_chosen(name, fitting, "model")]

    def analyser(self, model: str | None, lang: str | None) -> Analyser:
        if model is not None:
            return self.model(model, lang).model.analyser
        analysers = self.analysers
        return analysers[_chosen(lang, analysers, "lang")]

    def maintain(self, metrics: Metrics, stopping: threading.Event) -> None:
        """Warm everything up, and then watch the models' files. It takes a thread of its own."""
        for analyser in self._analysers.values():
            warm_analyser(analyser)
        for served in self.models.values():
            warm_model(served.model)
        self.is_warm = True
        _log.warning("Ready.")
        while not stopping.wait(_SECONDS_BETWEEN_LOOKS):
            for served in self.models.values():
                served.refresh(metrics)
                metrics.show_drift(served.name, served.current.drift.summary())


def warm_analyser(analyser: Analyser) -> None:
    with compiling_at_once():
        answers.lemmatise(analyser, _WARM_UP_TEXTS)
        answers.analyze(analyser, _WARM_UP_TEXTS)


def warm_model(model: Model) -> None:
    warm_analyser(model.analyser)
    with compiling_at_once():
        answers.classify(MonitoredModel(model), _WARM_UP_TEXTS, PredictionOptions())
        answers.classify(MonitoredModel(model), _WARM_UP_TEXTS, PredictionOptions(explain=True))


def _chosen(name: str | None, served: Collection[str], field: str) -> str:
    if name is None and len(served) == 1:
        return next(iter(served))
    if name is None:
        raise FlektaError(f'Say which with "{field}". Served: {listed(served)}.')
    if name not in served:
        raise NotServedError(f'That "{field}" is not served. Served: {listed(served)}.')
    return name
