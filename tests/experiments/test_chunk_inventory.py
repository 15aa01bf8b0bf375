import flekta
from flekta.text import batch

TEXTS = [
    "Václav Klaus přijel do Brna. Zaplatil 50 Kč.",
    "Peníze dá daňový poplatník. Zaplatí to daňový poplatník. Daňový poplatník bude platit.",
    "Vidím nový dům. Máme nový dům. Stojí tam nový dům.",
    "Auto je nové. Dům stojí. " * 60,
]


def test_noun_groups_are_names_expressions_or_plain():
    found = {entry.term: (entry.kind, entry.mark) for entry in flekta.list_chunks(TEXTS, "cs")}
    assert found["václav_klaus"] == ("NG", "name")
    assert found["daňový_poplatník"] == ("NG", "multi-word expression")
    assert found["nový_dům"] == ("NG", "plain")  # As common, but its words mostly stand apart.
    assert found["50_kč"] == ("NG", "plain")
    assert found["do_brno"] == ("PG", "")
    assert found["být_platit"] == ("VG", "")


def test_batches_make_no_difference(monkeypatch):
    texts = ["", *TEXTS, "Ano."]
    whole = flekta.list_chunks(texts, "cs")
    monkeypatch.setattr(batch, "BATCH_CHARACTERS", 1)
    assert flekta.list_chunks(texts, "cs") == whole


def test_texts_without_groups():
    assert flekta.list_chunks(["", "!"], "cs") == flekta.list_chunks([], "cs") == []
