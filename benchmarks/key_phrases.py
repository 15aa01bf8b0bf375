"""Prints the first 100 phrases of a corpus by flekta and by YAKE, for someone to read and label.

python -m benchmarks.key_phrases DATA CORPUS
"""

import random
import sys
from collections import Counter
from pathlib import Path

import yake

import flekta
from benchmarks.peers.recipes import read

PHRASES = 100
YAKE_DOCUMENTS = 1_000  # It is too slow for all of them.
_YAKE_CODES = {"cs": "cz"}


def by_flekta(texts: list[str], lang: str) -> list[str]:
    return [own.term for own in flekta.terms(texts, lang, kind="phrase", top=PHRASES)]


def by_yake(texts: list[str], lang: str) -> list[str]:
    """The keywords of two words or more that it finds in most documents, with its defaults.

    It does worse when given the documents as one text.
    """
    sample = random.Random(0).sample(texts, min(len(texts), YAKE_DOCUMENTS))
    extractor = yake.KeywordExtractor(lan=_YAKE_CODES.get(lang, lang))
    found = (keyword for text in sample for keyword, _ in extractor.extract_keywords(text))
    counts = Counter(keyword for keyword in found if " " in keyword)
    return [keyword for keyword, _ in counts.most_common(PHRASES)]


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    data, corpus = sys.argv[1:]
    texts, _ = read(Path(data, "corpora", f"{corpus}.train.jsonl.gz"))
    lists = by_flekta(texts, corpus[:2]), by_yake(texts, corpus[:2])
    print(f"{'':5}{'flekta':45}YAKE")
    for rank, (ours, theirs) in enumerate(zip(*lists, strict=True), 1):
        print(f"{rank:<5}{ours:45}{theirs}")
