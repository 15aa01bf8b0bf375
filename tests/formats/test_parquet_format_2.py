"""A file that is never written anew; see format-2/README.md."""

from pathlib import Path

import flekta


def test_analysed_documents_are_as_they_were_stored():
    (batch,) = flekta.read(Path(__file__).with_name("format-2") / "analysed.parquet", "tr")
    assert batch.texts == ["Bahçeli evler ~", ""]
    assert (batch.metadata.ids, batch.metadata.labels) == (["007", "2"], [("emlak",), ()])
    assert batch.metadata.columns == {"yıl": [2024, None]}
    assert list(batch.stored.layer("lemma")) == ["bahçeli", "ev", "~"]
    assert list(batch.stored.layer("stem")) == ["bahçe", "ev", "~"]
    assert list(batch.stored.layer("Analysis")) == [
        "bahçe+Noun+A3sg+Pnon+Nom^DB+Adj+With",
        "ev+Noun+A3pl+Pnon+Nom",
        "~+Punc",
    ]
    (chunk,) = batch.stored[0].sentences[0].chunks
    assert (chunk.kind, len(chunk.tokens)) == ("NG", 2)
