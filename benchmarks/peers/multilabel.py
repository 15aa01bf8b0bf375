"""Micro-F1 of one `LinearSVC` per label on the `tuned` features, by the column `labels`.

python -m benchmarks.peers.multilabel LANG TRAIN TEST
"""

import gzip
import json
import sys

from sklearn.metrics import f1_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

from benchmarks.peers.recipes import vectoriser


def read(path: str) -> tuple[list[str], list[list[str]]]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        rows = [json.loads(line) for line in file]
    return [row["text"] for row in rows], [row["labels"] for row in rows]


def main(lang: str, train: str, test: str) -> None:
    (texts, labels), (unseen, truth) = read(train), read(test)
    marks = MultiLabelBinarizer().fit(labels + truth).transform
    features = vectoriser("tuned", lang)
    known, unknown = features.fit_transform(texts), features.transform(unseen)
    learner = OneVsRestClassifier(LinearSVC(random_state=0)).fit(known, marks(labels))
    print(100 * f1_score(marks(truth), learner.predict(unknown), average="micro"))


if __name__ == "__main__":
    main(*sys.argv[1:])
