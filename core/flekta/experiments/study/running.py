"""Running a study on a corpus."""

from __future__ import annotations

import hashlib
import logging
import platform
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property, partial
from importlib.metadata import version

from flekta.analysis.analyser import Analyser
from flekta.analysis.loading import load
from flekta.categorisation.export.inventory import Inventory
from flekta.categorisation.views.registry import AnyView
from flekta.errors import FlektaError
from flekta.experiments.study.checkpoints import Checkpoints
from flekta.experiments.study.corpus import StudyCorpus
from flekta.experiments.study.counting import Analysers, Progress, count_views, usable_setups
from flekta.experiments.study.definition import Study
from flekta.experiments.study.jobs import Job, Trial, run_job
from flekta.experiments.study.outcomes import Outcome
from flekta.experiments.study.planning import cells_of, jobs_for
from flekta.experiments.study.problems import problems_of
from flekta.experiments.study.questions import Answer, answer, questions_of
from flekta.experiments.study.setups import Setup
from flekta.runtime.parallel import ordered_map
from flekta.text.batch import Batch


@dataclass(frozen=True, eq=False)
class Results:
    study: Study
    corpus: StudyCorpus  # The documents that were used.
    available: int  # How many were given.
    outcomes: Sequence[Outcome]
    preparation: Mapping[Setup, float]  # Seconds to analyse and count the corpus.
    inventory: Inventory | None
    versions: dict[str, str]

    @cached_property
    def answers(self) -> list[list[Answer]]:
        """To the study's questions, for each outcome."""
        questions = list(questions_of(self.study, list(self.preparation)))
        return [answer(questions, outcome) for outcome in self.outcomes]


def run_study(
    study: Study,
    analyser: Analyser,
    train: Iterable[Batch],
    test: Iterable[Batch] | None = None,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = lambda *_: nullcontext(lambda _: None),
) -> Results:
    """`analyser` serves the set-ups that name no back end. A `scheduler` runs the cells."""
    analysers = _analysers(study, analyser)
    whole = _corpus(study, train, test)
    available = len(whole)
    corpus, problems = problems_of(study, whole)
    del whole  # Frees the documents that no task uses.
    views = usable_setups(study.setups(), analysers, sum(map(len, corpus.texts)))
    with_inventory = any(plan.kind.startswith("chunk") for plan in study.table)
    counted = {
        name: count_views(analysers[name], corpus.batches, own, with_inventory, jobs, progress)
        for name, own in _by_backend(views).items()
    }
    counts = {
        setup: [counted[setup.backend].counts[view.name] for view in own]
        for setup, own in views.items()
    }
    plans = [list(jobs_for(problem, counts, study.seed)) for problem in problems]
    versions = _versions(analysers)
    identities = [own.identity for own in analysers.values()]
    inputs = (study, corpus.checksum, versions, identities, list(views))
    checkpoints = Checkpoints(hashlib.sha256(ascii(inputs).encode()).hexdigest())
    work = partial(ordered_map, run_job, jobs=jobs, scheduler=scheduler)
    done = _run([job for plan in plans for job in plan], work, checkpoints, progress)
    outcomes = [
        Outcome(problem, cells_of(problem, views, plan, done), study.measure)
        for problem, plan in zip(problems, plans, strict=True)
    ]
    preparation = {setup: counted[setup.backend].seconds_for(views[setup]) for setup in views}
    inventory = next((c.inventory for c in counted.values() if c.inventory), None)
    return Results(study, corpus, available, outcomes, preparation, inventory, versions)


def _analysers(study: Study, default: Analyser) -> Analysers:
    entries = default.dictionary.entries if default.dictionary else None
    names = dict.fromkeys(setup.backend for setup in study.setups())
    return {name: load(default.language.code, name, entries) if name else default for name in names}


def _corpus(study: Study, train: Iterable[Batch], test: Iterable[Batch] | None) -> StudyCorpus:
    protocol = study.protocol
    ways = [test is not None, bool(protocol.group_column), bool(protocol.date_column)]
    if ways.count(True) > 1:
        raise FlektaError("Choose one way to test: --test, --group-column or --date-column.")
    return StudyCorpus.of(train, test or (), protocol.group_column or protocol.date_column)


def _by_backend(views: Mapping[Setup, Sequence[AnyView]]) -> dict[str | None, list[AnyView]]:
    found: dict[str | None, dict[str, AnyView]] = {}
    for setup, own in views.items():
        found.setdefault(setup.backend, {}).update((view.name, view) for view in own)
    return {backend: list(named.values()) for backend, named in found.items()}


def _run(
    jobs: Sequence[Job],
    work: Callable[[list[Job]], Iterable[list[Trial]]],
    checkpoints: Checkpoints,
    progress: Progress,
) -> dict[Job, list[Trial]]:
    done = {job: trials for number, job in enumerate(jobs) if (trials := checkpoints.read(number))}
    waiting = [number for number, job in enumerate(jobs) if job not in done]
    if done:
        message = "Resuming an interrupted study: %d of its %d parts are done."
        logging.getLogger("flekta").warning(message, len(done), len(jobs))
    with progress("Training", sum(len(job.setups) for job in jobs)) as advance:
        advance(sum(map(len, done.values())))
        results = work([jobs[number] for number in waiting])
        for number, trials in zip(waiting, results, strict=True):
            done[jobs[number]] = trials
            checkpoints.write(number, trials)
            advance(len(trials))
    checkpoints.remove()
    return done


def _versions(analysers: Analysers) -> dict[str, str]:
    versions = {name: version(name) for name in ("flekta", "numpy", "scipy", "scikit-learn")}
    for identity in (analyser.identity for analyser in analysers.values()):
        described = (identity.version, identity.model, identity.dictionary)
        versions[f"{identity.language} {identity.backend}"] = " ".join(filter(None, described))
    return {**versions, "python": platform.python_version()}
