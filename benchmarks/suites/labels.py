"""Training with few labels or none, and finding wrong labels."""

import random
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from statistics import fmean
from typing import Any, NamedTuple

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
# Lists that no target was set on. Labels of tr-42bin that are no topic, as `genel`, are left out.
MORE_DESCRIPTIONS = {
    "cs-ctdc": {
        "bur": "burzy",
        "den": "plány zpravodajství",
        "dpr": "doprava",
        "ekl": "životní prostředí",
        "ene": "energie",
        "fin": "finance",
        "for": "parlament vláda",
        "kul": "kultura",
        "mag": "magazín zajímavosti",
        "mak": "makroekonomika",
        "met": "počasí",
        "obo": "obchod",
        "pit": "telekomunikace počítače",
        "pol": "politika",
        "sko": "školství",
        "slz": "služby",
        "sop": "sociální problematika",
        "spl": "společnost celebrity",
        "spo": "sport",
        "sta": "stavebnictví reality",
        "str": "strojírenství",
        "tur": "cestovní ruch",
        "zak": "kriminalita právo",
        "zdr": "zdravotnictví",
        "zem": "zemědělství",
    },
    "tr-42bin": {
        "dunya": "dünya",
        "ekonomi": "ekonomi",
        "kultur-sanat": "kültür sanat",
        "magazin": "magazin",
        "saglik": "sağlık",
        "siyaset": "siyaset",
        "spor": "spor",
        "teknoloji": "teknoloji",
    },
}
_ENGLISH = ("science technology", *_SIB[1:])
_UNTUNED = {"en-sib200": dict(zip(_SIB, _ENGLISH, strict=True))}  # No setting was chosen on it.
# The sizes of the samples of a test file that are scored, where None is the whole file. A
# transformer takes long over an article, and mpnet gets no more of them than the last number.
_TESTED = {"tr-ttc3600": (None, 128), "cs-ctdc": (384,), "tr-42bin": (384,)}
_MOST_ARTICLES_FOR_MPNET = 128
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


class _Test(NamedTuple):
    title: str
    texts: list[str]
    truth: list[str]
    # For each transformer that is run on these texts, the function that embeds.
    embedders: dict[str, Callable[[Sequence[str]], Any]]


def tests_of(bench: Bench, name: str, labels: Collection[str]) -> Iterator[_Test]:
    documents = list(zip(*_read(bench, name, "test", labels), strict=True))
    for size in _TESTED.get(name, (None,)):
        chosen = documents if size is None else random.Random(0).sample(documents, size)
        is_quick = name not in _TESTED or len(chosen) <= _MOST_ARTICLES_FOR_MPNET
        embedders: dict[str, Callable[[Sequence[str]], Any]] = {
            transformer: partial(peers.embeddings, transformer, kept=bench.kept)
            for transformer in peers.TRANSFORMERS
            if is_quick or transformer != "mpnet"
        }
        title = name if size is None else f"{name}, {size} test texts"
        yield _Test(title, [text for text, _ in chosen], [label for _, label in chosen], embedders)


def from_names(bench: Bench) -> Iterator[Table]:
    scores, coverage = [], []
    for name, descriptions in (DESCRIPTIONS | MORE_DESCRIPTIONS | _UNTUNED).items():
        model = flekta.Categoriser(name[:2], descriptions=descriptions)
        model.fit(_read(bench, name, "train", descriptions)[0])
        for title, unseen, truth, embedders in tests_of(bench, name, descriptions):
            theirs = {}
            for transformer, embed in embedders.items():
                names = embed(list(descriptions.values()))
                predicted = peers.nearest_name(embed(unseen), names, [*descriptions])
                theirs[transformer] = _macro_f1(truth, predicted)
            ours = _macro_f1(truth, model.predict(unseen))
            scores.append([title, ours, *map(theirs.get, peers.TRANSFORMERS)])

        unseen, truth = _read(bench, name, "test", descriptions)
        right, confidences = model.predict(unseen) == truth, model.predict_proba(unseen).max(axis=1)
        kept = [confidences >= threshold for threshold in _THRESHOLDS]
        coverage.append([name, *(f"{right[k].mean():.0%} of {k.mean():.0%}" for k in kept)])
    yield Table("from-names", ["Corpus", "flekta", *peers.TRANSFORMERS], scores)
    header = ["Corpus", *(f"`--min-confidence {threshold:g}`" for threshold in _THRESHOLDS)]
    yield Table("from-names-confidence", header, coverage)


def from_examples(bench: Bench) -> Table:
    rows = []
    for name, descriptions in DESCRIPTIONS.items():
        tests = list(tests_of(bench, name, descriptions))
        draws = np.array([_one_draw(bench, name, tests, seed) for seed in range(_DRAWS)], float)
        for test, means in zip(tests, draws.mean(axis=0).tolist(), strict=True):
            rows.append([test.title, *(None if np.isnan(mean) else mean for mean in means)])
    ours = ["flekta, with names and unlabelled texts", "With unlabelled texts", "Examples alone"]
    return Table("from-examples", ["Corpus", *ours, *peers.TRANSFORMERS], rows)


def draw_examples(labels: Sequence[str], seed: int) -> list[int]:
    generator = random.Random(seed)
    by_label = [[n for n, own in enumerate(labels) if own == label] for label in sorted({*labels})]
    return sorted(n for documents in by_label for n in generator.sample(documents, _EXAMPLES))


def _one_draw(bench: Bench, name: str, tests: list[_Test], seed: int) -> list[list[float | None]]:
    texts, labels = read(bench.corpus(name, "train"))
    drawn = draw_examples(labels, seed)
    examples, their_labels = [texts[n] for n in drawn], [labels[n] for n in drawn]
    models = [
        flekta.Categoriser(name[:2], **options).fit(texts, _only(labels, drawn))
        for options in ({"descriptions": DESCRIPTIONS[name]}, {}, {"use_unlabelled": False})
    ]
    rows = []
    for _, unseen, truth, embedders in tests:
        theirs = {}
        for transformer, embed in embedders.items():
            predicted = peers.from_examples(embed(unseen), embed(examples), their_labels)
            theirs[transformer] = _macro_f1(truth, predicted)
        ours = [_macro_f1(truth, model.predict(unseen)) for model in models]
        rows.append([*ours, *map(theirs.get, peers.TRANSFORMERS)])
    return rows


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


def _read(
    bench: Bench, name: str, part: str, labels: Collection[str]
) -> tuple[list[str], list[str]]:
    """The texts that have one of the labels, and those labels."""
    pairs = [
        pair for pair in zip(*read(bench.corpus(name, part)), strict=True) if pair[1] in labels
    ]
    return [text for text, _ in pairs], [label for _, label in pairs]


def _only(labels: Sequence[str], documents: Sequence[int]) -> list[str | None]:
    kept = set(documents)
    return [label if document in kept else None for document, label in enumerate(labels)]


def _macro_f1(truth: Sequence[str], predicted: object) -> float:
    return 100 * float(f1_score(truth, predicted, average="macro"))
