"""What users would run instead of flekta, each job as a process of its own.

python -m benchmarks.peers.recipes lemmatise LANG CORPUS OUTPUT
python -m benchmarks.peers.recipes train RECIPE LANG CORPUS MODEL
python -m benchmarks.peers.recipes classify MODEL CORPUS
python -m benchmarks.peers.recipes score RECIPE LANG TRAIN TEST
"""

import gzip
import json
import pickle
import re
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

RECIPES = ("plain", "lemmas", "chars", "tuned", "fasttext")


def read(path: str | Path) -> tuple[list[str], list[str]]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        rows = [json.loads(line) for line in file]
    return [row["text"] for row in rows], [row["label"] for row in rows]


def lemmas(text: str, lang: str) -> list[str]:
    from simplemma import text_lemmatizer

    return [lemma.lower() for lemma in text_lemmatizer(text, lang) if re.search(r"\w", lemma)]


def write_lemmas(lang: str, corpus: str, output: Path) -> None:
    """As `flekta analyze --to lemmas` does: a line per document, without punctuation."""
    from simplemma import text_lemmatizer

    with (
        gzip.open(corpus, "rt", encoding="utf-8") as lines,
        output.open("w", encoding="utf-8") as file,
    ):
        for line in lines:
            found = text_lemmatizer(json.loads(line)["text"], lang)
            file.write(" ".join([lemma for lemma in found if lemma[:1].isalnum()]) + "\n")


def vectoriser(recipe: str, lang: str) -> Any:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_union

    sublinear = partial(TfidfVectorizer, sublinear_tf=True)
    chars = sublinear(analyzer="char_wb", ngram_range=(2, 5), min_df=2)
    return {
        "plain": TfidfVectorizer(),
        "lemmas": sublinear(analyzer=partial(lemmas, lang=lang)),
        "chars": chars,
        "tuned": make_union(chars, sublinear(ngram_range=(1, 2), min_df=2)),
    }[recipe]


class FastText:
    """Debian's `fasttext` program, without pretrained vectors."""

    def __init__(self, folder: str | Path) -> None:
        self.stem = f"{folder}/fasttext"

    def fit(self, texts: list[str], labels: list[str]) -> "FastText":
        self.labels = sorted(set(labels))
        marks = (f"__label__{self.labels.index(label)} " for label in labels)
        Path(self.stem).write_text("".join(map(str.__add__, marks, map(self._line, texts))))
        epochs = 50 if len(texts) > 5000 else 200
        options = ["-lr", "0.5", "-thread", "2", "-epoch", str(epochs), "-verbose", "0"]
        files = ["-input", self.stem, "-output", self.stem]
        subprocess.run(["fasttext", "supervised", *files, *options], check=True)
        return self

    def predict(self, texts: list[str]) -> list[str]:
        command = ["fasttext", "predict", f"{self.stem}.bin", "-"]
        answer = subprocess.check_output(command, input="".join(map(self._line, texts)), text=True)
        return [self.labels[int(mark.removeprefix("__label__"))] for mark in answer.split()]

    @staticmethod
    def _line(text: str) -> str:
        return " ".join(re.findall(r"\w+", text.lower())) + "\n"


def trained(recipe: str, lang: str, corpus: str, folder: str | Path) -> Any:
    if recipe == "fasttext":
        return FastText(folder).fit(*read(corpus))
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    learner = LinearSVC(class_weight=None if recipe == "plain" else "balanced", random_state=0)
    return make_pipeline(vectoriser(recipe, lang), learner).fit(*read(corpus))


def main() -> None:
    match sys.argv[1:]:
        case ["lemmatise", lang, corpus, output]:
            write_lemmas(lang, corpus, Path(output))
        case ["train", recipe, lang, corpus, path]:
            Path(path).write_bytes(pickle.dumps(trained(recipe, lang, corpus, Path(path).parent)))
        case ["classify", path, corpus]:
            print(*pickle.loads(Path(path).read_bytes()).predict(read(corpus)[0]), sep="\n")
        case ["score", recipe, lang, train, test]:
            from sklearn.metrics import f1_score

            texts, labels = read(test)
            with tempfile.TemporaryDirectory() as folder:
                predicted = trained(recipe, lang, train, folder).predict(texts)
            print(100 * f1_score(labels, predicted, average="macro"))
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
