"""A study's results as a page. With several tasks it sums them up, and each has a chapter."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from flekta.experiments.report import grids, study_tables
from flekta.experiments.report.chunk_tables import chunk_table
from flekta.experiments.report.curves import chart
from flekta.experiments.report.findings import overall_verdict, task_verdict
from flekta.experiments.report.label_tables import label_tables
from flekta.experiments.report.parts import Chart, Page, ReportTable
from flekta.experiments.study.definition import Study
from flekta.experiments.study.outcomes import Outcome
from flekta.experiments.study.questions import Answer, tally
from flekta.experiments.study.running import Results

Part = ReportTable | Chart


def study_page(results: Results, command: str = "", corpus_name: str = "") -> Page:
    study, outcomes = results.study, results.outcomes
    chapters = [_chapter(study, *pair) for pair in zip(outcomes, results.answers, strict=True)]
    page = chapters[0] if len(chapters) == 1 else _summary(results, chapters)
    cost = study_tables.time_table(outcomes, results.preparation)
    planned = [plan.name for plan in study.table]
    tables = [*_tables_across_tasks(results), *(p for p in page.parts if p.name in planned)]
    tables.sort(key=lambda table: planned.index(table.name))
    ranking, tests, *rest = (part for part in page.parts if part.name not in planned)
    parts = [ranking, tests, *tables, *rest, cost]
    facts = [*page.facts, f"Seed {study.seed}."]
    if len(results.corpus) < results.available:
        facts.insert(-1, f"They are a sample of the {results.available:,} that were given.")
    if corpus_name:
        facts.insert(0, f"Corpus: {corpus_name}.")
    versions = [f"{name} {version}" for name, version in results.versions.items()]
    return Page(study.title, facts, page.verdict, _filled(parts), command, page.chapters, versions)


def _chapter(study: Study, outcome: Outcome, answers: Sequence[Answer]) -> Page:
    problem = outcome.problem
    targets, tested = problem.targets, problem.design.tested
    by_label = label_tables(targets.labels, targets.indicators[tested], outcome.ranked[0].chosen)
    parts: list[Part] = [
        study_tables.ranking_table([outcome]),
        study_tables.answer_table(outcome, answers),
        *(grids.score_table(p, outcome) for p in study.table if p.kind in ("scores", "range")),
        *(chart(plan, outcome) for plan in study.figure),
        *(replace(table, title=f"{table.title}, for the best set-up") for table in by_label),
    ]
    sizes = f"{len(problem.rows):,} documents, {len(targets.labels):,} labels"
    facts = [f"{sizes}; {problem.design.description}."]
    return Page(problem.name, facts, task_verdict(outcome, answers), parts)


def _summary(results: Results, chapters: Sequence[Page]) -> Page:
    outcomes, tallies = results.outcomes, tally(results.answers)
    parts = [
        study_tables.ranking_table(outcomes),
        study_tables.tally_table(outcomes[0], tallies),
        study_tables.task_table(outcomes),
    ]
    numbered = [
        replace(page, parts=[replace(p, name=f"task-{n}-{p.name}") for p in _filled(page.parts)])
        for n, page in enumerate(chapters, 1)
    ]
    facts = [f"{len(outcomes)} tasks of two classes, on {len(results.corpus):,} documents."]
    return Page("", facts, overall_verdict(outcomes, tallies), parts, chapters=numbered)


def _tables_across_tasks(results: Results) -> Iterator[ReportTable]:
    outcomes = results.outcomes
    for plan in results.study.table:
        if plan.kind == "best" and results.study.task:
            yield grids.best_table_by_task(plan, outcomes)
        elif plan.kind == "best":
            yield grids.best_table(plan, outcomes[0])
        elif plan.kind == "gain":
            yield grids.gain_table(plan, outcomes)
        elif plan.kind.startswith("chunk") and results.inventory:
            yield chunk_table(plan, results.inventory, [outcome.problem for outcome in outcomes])


def _filled(parts: Iterable[Part]) -> list[Part]:
    return [part for part in parts if (part.rows if isinstance(part, ReportTable) else part.panels)]
