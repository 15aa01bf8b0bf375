"""Training with few labels or none, and finding wrong labels."""

import random
from collections.abc import Iterator, Sequence
from functools import partial
from statistics import fmean

import numpy as np
from sklearn.metrics import f1_score

import flekta
from benchmarks.harness import Bench
from benchmarks.inputs import write
from benchmarks.peers import few_labels as peers
from benchmarks.peers.recipes import read
from benchmarks.tables import Table

_SIB = (
    "science/technology",
    "travel",
    "politics",
    "sports",
    "health",
    "entertainment",
    "geography",
)
_CZECH = ("věda technologie", "cestování", "politika", "sport", "zdraví", "zábava", "geografie")
_TURKISH = ("bilim teknoloji", "seyahat", "siyaset", "spor", "sağlık", "eğlence", "coğrafya")
DESCRIPTIONS = {
    "cs-sib200": dict(zip(_SIB, _CZECH, strict=True)),
    "tr-sib200": dict(zip(_SIB, _TURKISH, strict=True)),
    "tr-ttc3600": {
        "ekonomi": "ekonomi",
        "kultursanat": "kültür sanat",
        "saglik": "sağlık",
        "siyaset": "siyaset",
        "spor": "spor",
        "teknoloji": "teknoloji",
    },
}
_NOT_TOPICS = ("cs-eltec", "cs-facebook", "cs-pirati-author", "tr-columnists", "tr-offenseval")
_AUDITED = (("cs-sib200", "train"), ("tr-ttc3600", "test"))
_EXAMPLES, _DRAWS = 4, 5
_SPOILT_SHARE = 0.05
_THRESHOLDS = (0.0, 0.7, 0.9)


def run(bench: Bench) -> Iterator[Table]:
    yield from from_names(bench)
    yield from_examples(bench)
    yield without_topics(bench)
    yield wrong_labels(bench)
    yield time_from_names(bench, "tr-42bin")


def from_names(bench: Bench) -> Iterator[Table]:
    scores, coverage = [], []
    for name, descriptions in DESCRIPTIONS.items():
        unseen, truth = read(bench.corpus(name, "test"))
        model = flekta.Categoriser(name[:2], descriptions=descriptions)
        predicted = model.fit(read(bench.corpus(name, "train"))[0]).predict(unseen)
        row = [_macro_f1(truth, predicted)]
        for transformer in peers.TRANSFORMERS:
            embed = partial(peers.embeddings, transformer, kept=bench.kept)
            names = embed(list(descriptions.values()))
            row.append(_macro_f1(truth, peers.nearest_name(embed(unseen), names, [*descriptions])))
        scores.append([name, *row])

        right, confidences = predicted == truth, model.predict_proba(unseen).max(axis=1)
        kept = [confidences >= threshold for threshold in _THRESHOLDS]
        coverage.append([name, *(f"{right[k].mean():.0%} of {k.mean():.0%}" for k in kept)])
    yield Table("from-names", ["Corpus", "flekta", *peers.TRANSFORMERS], scores)
    header = ["Corpus", *(f"`--min-confidence {threshold:g}`" for threshold in _THRESHOLDS)]
    yield Table("from-names-confidence", header, coverage)


def from_examples(bench: Bench) -> Table:
    rows = []
    for name in DESCRIPTIONS:
        draws = [_one_draw(bench, name, seed) for seed in range(_DRAWS)]
        rows.append([name, *map(fmean, zip(*draws, strict=True))])
    ours = ["flekta, with names and unlabelled texts", "With unlabelled texts", "Examples alone"]
    return Table("from-examples", ["Corpus", *ours, *peers.TRANSFORMERS], rows)


def draw_examples(labels: Sequence[str], seed: int) -> list[int]:
    generator = random.Random(seed)
    by_label = [[n for n, own in enumerate(labels) if own == label] for label in sorted({*labels})]
    return sorted(n for documents in by_label for n in generator.sample(documents, _EXAMPLES))


def _one_draw(bench: Bench, name: str, seed: int) -> list[float]:
    texts, labels = read(bench.corpus(name, "train"))
    unseen, truth = read(bench.corpus(name, "test"))
    drawn = draw_examples(labels, seed)
    predictions = [
        flekta.Categoriser(name[:2], **options).fit(texts, _only(labels, drawn)).predict(unseen)
        for options in ({"descriptions": DESCRIPTIONS[name]}, {}, {"use_unlabelled": False})
    ]
    for transformer in peers.TRANSFORMERS:
        embed = partial(peers.embeddings, transformer, kept=bench.kept)
        examples = embed([texts[n] for n in drawn])
        predictions.append(peers.from_examples(embed(unseen), examples, [labels[n] for n in drawn]))
    return [_macro_f1(truth, predicted) for predicted in predictions]


def without_topics(bench: Bench) -> Table:
    rows = []
    for name in _NOT_TOPICS:
        texts, labels = read(bench.corpus(name, "train"))
        unseen, truth = read(bench.corpus(name, "test"))
        tenth = _only(labels, random.Random(0).sample(range(len(labels)), len(labels) // 10))
        models = [flekta.Categoriser(name[:2], use_unlabelled=use) for use in (True, False)]
        scores = [_macro_f1(truth, model.fit(texts, tenth).predict(unseen)) for model in models]
        rows.append([name, *scores, models[0].model_.unlabelled])
    header = ["Corpus", "Default", "`--ignore-unlabelled`", "Unlabelled texts used"]
    return Table("without-topics", header, rows)


def wrong_labels(bench: Bench) -> Table:
    rows = []
    for name, part in _AUDITED:
        texts, labels = read(bench.corpus(name, part))
        vectors = peers.embeddings("MiniLM", texts, bench.kept)
        found = []
        for seed in range(_DRAWS):
            numbers, spoilt = _spoil(labels, seed)
            rankings = (
                [suspect.id for suspect in flekta.audit(texts, numbers, name[:2])],
                bench.remembered(
                    f"{name}.cleanlab.{seed}",
                    lambda: peers.cleanlab_on_characters(texts, numbers).tolist(),  # noqa: B023
                ),
                peers.cleanlab_on_vectors(vectors, numbers),
            )
            found.append([100 * np.isin(spoilt, own[: len(spoilt)]).mean() for own in rankings])
        rows.append([f"{name}, {part} file", *map(fmean, zip(*found, strict=True))])
    header = ["Corpus", "`flekta audit`", "cleanlab on `chars`", "cleanlab on MiniLM"]
    return Table("wrong-labels", header, rows)


def time_from_names(bench: Bench, name: str) -> Table:
    texts, labels = read(bench.corpus(name, "train"))
    unlabelled = bench.scratch / "unlabelled.jsonl.gz"
    write(str(unlabelled), ((text, "") for text in texts))
    options = ("--lang", name[:2], "-o", bench.scratch / "model.flekta")
    named = bench.flekta("train", unlabelled, *options, *(f"--label={x}" for x in set(labels)))
    labelled = bench.flekta("train", bench.corpus(name, "train"), *options)
    row = [name, named.seconds, labelled.seconds]
    return Table("from-names-time", ["Corpus", "From names, s", "With all labels, s"], [row])


def _spoil(labels: Sequence[str], seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The labels as numbers, some of them changed to another at random, and which those are."""
    generator = np.random.default_rng(seed)
    names, numbers = np.unique(labels, return_inverse=True)
    spoilt = generator.choice(len(labels), round(_SPOILT_SHARE * len(labels)), replace=False)
    numbers[spoilt] += generator.integers(1, len(names), len(spoilt))
    return numbers % len(names), spoilt


def _only(labels: Sequence[str], documents: Sequence[int]) -> list[str | None]:
    kept = set(documents)
    return [label if document in kept else None for document, label in enumerate(labels)]


def _macro_f1(truth: Sequence[str], predicted: object) -> float:
    return 100 * float(f1_score(truth, predicted, average="macro"))
