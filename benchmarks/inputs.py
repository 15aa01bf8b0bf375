"""Inputs that are made from the corpora. Run as a process, so that the harness stays small.

python -m benchmarks.inputs tenfold CORPUS OUTPUT
python -m benchmarks.inputs remixed CORPUS OUTPUT
python -m benchmarks.inputs short CORPUS OUTPUT
python -m benchmarks.inputs sample CORPUS OUTPUT DOCUMENTS
"""

import gzip
import json
import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from benchmarks.peers.recipes import read

Rows = Iterator[tuple[str, str]]


def tenfold(texts: list[str], labels: list[str]) -> Rows:
    """Ten copies. Each later one respells half of the rare words in its own way."""
    counts = Counter(word for text in texts for word in text.split(" "))
    rare = sorted(word for word, count in counts.items() if count <= 3 and word[:3].isalpha())
    for copy, letter in enumerate(" bcdfgkmpt"):
        chosen = random.Random(copy).sample(rare, len(rare) // 2) if copy else []
        respelt = {word: word[:2] + letter + word[2:] for word in chosen}
        for text, label in zip(texts, labels, strict=True):
            yield " ".join([respelt.get(word, word) for word in text.split(" ")]), label


def remixed(texts: list[str], labels: list[str]) -> Rows:
    """As `tenfold`, but in each later copy the words that end alike also change places.

    So the distinct phrases grow nearly tenfold, which is faster than in a real corpus.
    """
    alike = defaultdict(list)
    for word, count in Counter(word for text in texts for word in text.split(" ")).items():
        if len(word) > 4 and word.isalpha() and count <= 1000:
            alike[word[-3:], word.islower()].append(word)
    swaps: dict[str, str] = {}
    for number, (text, label) in enumerate(tenfold(texts, labels)):
        if number and number % len(texts) == 0:
            generator = random.Random(number)
            for words in alike.values():
                swaps.update(zip(words, generator.sample(words, len(words)), strict=True))
        words = text.split(" ")
        yield " ".join(map(swaps.get, words, words)), label


def short(texts: list[str], labels: list[str]) -> Rows:
    """20,000 texts of 15 words under 5,000 labels, each label's cut from one article."""
    generator = random.Random(0)
    articles = [words for text in texts if len(words := text.split()) > 100]
    for label, words in enumerate(generator.sample(articles, 5_000)):
        for _ in range(4):
            start = generator.randrange(len(words) - 15)
            yield " ".join(words[start : start + 15]), f"label {label}"


def write(path: str, rows: Iterable[tuple[str, str]]) -> None:
    with gzip.open(path, "wt", compresslevel=1, encoding="utf-8") as file:
        for text, label in rows:
            print(json.dumps({"label": label, "text": text}, ensure_ascii=False), file=file)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["tenfold", corpus, output]:
            write(output, tenfold(*read(corpus)))
        case ["remixed", corpus, output]:
            write(output, remixed(*read(corpus)))
        case ["short", corpus, output]:
            write(output, short(*read(corpus)))
        case ["sample", corpus, output, count]:
            rows = list(zip(*read(corpus), strict=True))
            write(output, random.Random(0).sample(rows, int(count)))
        case _:
            sys.exit(__doc__)
