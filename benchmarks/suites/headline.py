"""The README's tables, put together from those that the other suites have published."""

from collections.abc import Iterator

from benchmarks.harness import Bench
from benchmarks.tables import Table, published

_RECIPES = {
    "chars": "scikit-learn, TF-IDF of character n-grams",
    "tuned": "scikit-learn, TF-IDF of characters and words",
    "plain": "scikit-learn, default TF-IDF",
    "fasttext": "fastText, no pretrained vectors",
}


def run(bench: Bench) -> Iterator[Table]:
    czech = _row("czech", "CAC")
    turkish = (_row("boun-lemmas", tool)["Right lemma"] for tool in ("flekta", "simplemma"))
    rows = [
        *_lemmatisers(
            "Czech", "cs-ctdc", "cs-facebook", czech["Lemma"], czech["simplemma's lemma"]
        ),
        *_lemmatisers("Turkish", "tr-42bin", "tr-offenseval", *turkish),
    ]
    header = ["Language", "Lemmatiser", "Right, %", "A corpus, s", "Memory, MB", "One message, µs"]
    yield Table("headline-lemmas", header, rows)
    mean = _row("accuracy", "Mean")
    rows = [_classifier("**flekta**, with its pretrained word vectors", mean["flekta"], "chars")]
    rows += [_classifier(name, mean[recipe], recipe, "Peer") for recipe, name in _RECIPES.items()]
    header = ["Classifier", "Macro-F1", "Training, s", "Classifying, s", "Training memory, MB"]
    yield Table("headline-categories", header, rows)


def _lemmatisers(
    language: str, corpus: str, messages: str, our_accuracy: str, their_accuracy: str
) -> Iterator[list[object]]:
    whole, single = _row("analysis", "Lemmas", corpus), _row("messages", "`lemmatise`", messages)
    for name, side, accuracy in (
        ("**flekta**", "flekta", our_accuracy),
        ("simplemma", "Peer", their_accuracy),
    ):
        costs = float(whole[f"{side}, s"]), whole[f"{side}, MB"], single[f"{side}, µs"]
        yield [language, name, float(accuracy), *costs]


def _classifier(name: str, score: str, recipe: str, side: str = "flekta") -> list[object]:
    features = "lemma+prefix5" if recipe == "plain" else "auto"
    train = _row("training", f"Train `{features}`", "cs-ctdc", recipe)
    classify = _row("training", f"Classify, `{features}`", "cs-ctdc", recipe)
    seconds = float(train[f"{side}, s"]), float(classify[f"{side}, s"])
    return [name, float(score), *seconds, train[f"{side}, MB"]]


def _row(table: str, *keys: str) -> dict[str, str]:
    """The row that begins with these cells."""
    return next(row for row in published(table) if tuple(row.values())[: len(keys)] == keys)
