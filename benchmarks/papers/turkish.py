"""The study `turkish-stems` at the paper's size and on a large corpus, beside what it found."""

from collections.abc import Iterator

from msgspec.structs import replace

from benchmarks.harness import Bench
from benchmarks.papers.study_results import Export, Pair, compare, question
from benchmarks.tables import Table
from flekta.experiments.report.parts import points
from flekta.experiments.study.definition import Grid, Protocol, Study
from flekta.experiments.study.file import load_study

FINDINGS = {
    **{("prefix5", f"prefix{n}"): "Five letters are best" for n in (4, 6, 7)},
    ("prefix5", "stem"): "Prefixes ahead, not significantly",
    **{
        (f"{base}-{tag}", base): "No significant difference"
        for base in ("stem", "prefix5")
        for tag in ("stemtag", "wordtag")
    },
    ("nb", "svm"): "Naive Bayes ahead, not significantly",
    **{(learner, "25nn"): "Neighbours mostly behind" for learner in ("nb", "svm")},
    ("7200", "1200"): "1,200 features are too few, except for Naive Bayes",
    ("tfidf", "tfidf-raw"): "Not tried",
}
BEST = {"25nn": (92.5, 91.9), "nb": (94.4, 91.9), "svm": (93.2, 92.5)}  # Prefixes, then stems.
CURVES = Grid(("prefix5", "stem", "stem-wordtag"), ("tf",), (7200,), share=(0.03, 0.1, 0.3, 1.0))
SHIPPED = load_study("turkish-stems")

Exports = dict[str, Export]  # By corpus.


def tables(bench: Bench) -> Iterator[Table]:
    small = replace(SHIPPED, protocol=Protocol(documents=872, test_documents=160))
    fewer = replace(SHIPPED.grid[0], size=(1200, 7200), learner=("nb", "svm"))
    questions = {**SHIPPED.questions, "learner": (("nb", "svm"),)}
    large = Study((fewer, CURVES), measure=SHIPPED.measure, questions=questions)
    studies = {"tr-ttc3600": small, "tr-42bin": large}
    exports = {corpus: compare(bench, corpus, study, True) for corpus, study in studies.items()}
    rows = [
        [question(pair), said, *(_difference(export, pair) for export in exports.values())]
        for pair, said in FINDINGS.items()
    ]
    yield Table("turkish-findings", ["Question", "The paper", *exports], rows)
    yield from (_best(exports), _curves(exports["tr-42bin"]))


def _difference(export: Export, pair: Pair) -> str | None:
    answers = export.answers(pair)
    return next((points(a["value"]) + "\\*" * a["significant"] for a in answers), None)


def _best(exports: Exports) -> Table:
    columns = [(corpus, weights) for corpus in exports for weights in SHIPPED.grid[0].weights]
    rows = [
        [
            f"`{learner}`, `{features}`",
            score,
            *(exports[c].best(learner=learner, features=features, weights=w) for c, w in columns),
        ]
        for learner, scores in BEST.items()
        for features, score in zip(("prefix5", "stem"), scores, strict=True)
    ]
    names = [f"{corpus}, `{weights}`" for corpus, weights in columns]
    return Table("turkish-best", ["Best macro-F1 of", "The paper", *names], rows)


def _curves(export: Export) -> Table:
    sizes = {cell["share"]: cell["training_documents"] for cell in export.results["cells"]}
    setup = {"size": 7200, "weights": "tfidf", "learner": "svm"}
    rows = [
        [f"`{view}`", *(export.best(features=view, share=s, **setup) for s in CURVES.share)]
        for view in CURVES.features
    ]
    return Table("turkish-curves", ["Documents", *(f"{sizes[s]:,}" for s in CURVES.share)], rows)
