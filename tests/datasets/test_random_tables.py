"""Random tables are read back exactly or refused, and an unambiguous one is never refused."""

import csv
import os
from random import Random
from typing import NamedTuple

import pytest
from saving import REVIEWS, pairs, table, texts, workbook

from flekta import FlektaError
from flekta.datasets import language

TABLES = int(os.environ.get("FLEKTA_RANDOM_TABLES", 120))
ENCODINGS = {"cs": ["cp1250", "iso8859-2"], "tr": ["cp1254"]}
TEXT_NAMES = {
    "cs": ["text", "Obsah", "ZPRÁVA", "Vzkaz", "Text připomínky", "popis_problemu"],
    "tr": ["Text", "İÇERİK", "yorum", "Paylaşım", "Müşteri görüşü", "tweet_text"],
}
LABEL_NAMES = {
    "cs": ["label", "Kategorie", "štítek", "Druh", "Typ požadavku", "výsledek"],
    "tr": ["Label", "SINIF", "etiket", "Sonuç", "Talep türü", "y"],
}
LABELS = [
    ["chvála", "stížnost", "dotaz"],
    ["0", "1"],
    ["-1", "0", "1"],
    ["01", "1", "1.1", "1.10"],
    ["True", "False"],
    ["zpráva", "recenze", "text", "yorum"],
    ["Dotaz na zboží", "Vrácení peněz"],
    ["LABEL_0", "LABEL_1"],
]
TITLES = [["Export"], ["Přehled 2024"], ["Vzkazy zákazníků, únor; jen pro vnitřní potřebu."]]
OTHER_COLUMNS = {
    "id": lambda n: n + 1,
    "Kód": lambda n: f"T-{n:03}",
    "Datum": lambda n: f"{n % 28 + 1}. 2. 2024",
    "url": lambda n: f"https://example.org/{n}",
    "": lambda n: "",
}


class Sample(NamedTuple):
    lang: str
    name: str
    content: bytes
    expected: list
    is_clear: bool


def random_text(random, lang):
    parts = [text for text, _ in random.sample(REVIEWS[lang], random.randint(1, 3))]
    text = random.choice([" ", "\n", "; ", ", ", ",", "\n\n", " | ", ' "', "\t"]).join(parts)
    return random.choice([text] * 8 + [f'"{text}" - P.', f"- {text}"])


def spelt(random, label):
    return random.choice([label] * 4 + [f" {label} ", label + ".0" * (label in ("0", "1", "-1"))])


def random_table(seed):
    random = Random(seed)
    lang, size = random.choice(["cs", "tr"]), random.choice([2, 3, 5, 12, 12, 20, 40])
    names = [label for label in random.choice(LABELS) if lang == "cs" or label.isascii()]
    names = names if len(names) > 1 else ["övgü", "şikâyet"]
    labels = [names[n % len(names)] for n in range(size)]
    random.choice([random.shuffle, list.sort])(labels)
    expected = [(random_text(random, lang), label) for label in labels]
    columns = [
        [random.choice(TEXT_NAMES[lang]), *(text for text, _ in expected)],
        [random.choice(LABEL_NAMES[lang]), *(spelt(random, label) for label in labels)],
    ]
    for name in random.sample(sorted(OTHER_COLUMNS), random.randint(0, 3)):
        columns.append([name, *map(OTHER_COLUMNS[name], range(size))])
    random.shuffle(columns)
    rows = list(zip(*columns, strict=True))
    has_header = random.random() < 0.7
    rows = rows if has_header else rows[1:]
    if random.random() < 0.3:
        titles = random.sample(TITLES, random.randint(1, 2))
        titles = [title + [""] * random.choice([0, len(columns) - 1]) for title in titles]
        # Right above headless rows, a title cannot be told from a text without a label.
        rows = titles + [[]] * random.randint(0 if has_header else 1, 1) + rows
    if random.random() < 0.1:
        return Sample(lang, "a.xlsx", workbook(A=rows), expected, size >= 12)
    text = table(
        rows,
        random.choice(",;\t|"),
        lineterminator=random.choice(["\n", "\r\n"]),
        quoting=random.choice([csv.QUOTE_MINIMAL] * 3 + [csv.QUOTE_ALL]),
    )
    encoding = random.choice(["utf-8", "utf-8-sig", "utf-16", *ENCODINGS[lang]])
    return Sample(lang, "a.csv", text.encode(encoding, "replace"), expected, size >= 12)


@pytest.mark.parametrize("first_seed", range(0, TABLES, 40))
def test_exactly_or_not_at_all(saved, monkeypatch, first_seed):
    monkeypatch.setattr(language, "passages_of", lambda texts: [])  # It only costs time here.
    for seed in range(first_seed, first_seed + 40):
        sample = random_table(seed)
        path = saved(sample.name, sample.content)
        for reader, expected in (
            (pairs, sample.expected),
            (texts, [text for text, _ in sample.expected]),
        ):
            try:
                found = reader(path, sample.lang)
            except FlektaError as error:
                assert not sample.is_clear, (seed, error)
            else:
                assert found == expected, seed
