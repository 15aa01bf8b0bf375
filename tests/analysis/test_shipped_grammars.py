import pytest

import flekta


def groups(lang, text):
    sentence = flekta.load(lang).analyze([text])[0].sentences[0]
    return [" ".join([chunk.kind, *(t.form for t in chunk.tokens)]) for chunk in sentence.chunks]


@pytest.mark.parametrize(
    ("lang", "text", "group"),
    [
        ("cs", "Koupili jsme tři staré dřevěné židle.", "NG tři staré dřevěné židle"),
        ("cs", "Mluvil s prezidentem Václavem Havlem.", "PG s prezidentem Václavem Havlem"),
        ("cs", "Soud rozhodl na základě nového posudku.", "PG na základě nového posudku"),
        ("cs", "To se mi však nezdá.", "VG se nezdá"),
        ("cs", "Zítra by se měl vrátit.", "VG by se měl vrátit"),
        ("tr", "Yeni bir reklam kampanyası başladı.", "NG Yeni bir reklam kampanyası"),
        ("tr", "Bu önemli bir sorun.", "önemli bir sorun"),
        ("tr", "Küçük çocuklar için yazıyor.", "PG Küçük çocuklar için"),
        ("tr", "Komşular bize yardım etti.", "VG yardım etti"),
    ],
)
def test_the_words_of_a_group_stay_together(lang, text, group):
    assert any(found.endswith(group) for found in groups(lang, text))


def test_a_chunk_knows_its_text_and_head():
    _, document = flekta.load("cs").analyze(["Prší.", "Nová vláda se včera nedohodla."])
    chunks = [(chunk.text, chunk.head.form) for chunk in document.sentences[0].chunks]
    assert chunks == [("Nová vláda", "vláda"), ("se včera nedohodla", "nedohodla")]
