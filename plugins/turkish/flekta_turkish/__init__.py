"""Turkish for flekta."""

from pathlib import Path

from flekta.plugin import FileHabits, Language, Orthography, hookimpl

FLEKTA_API = 1
DATA = Path(__file__).parent / "data"


def fold(text: str) -> str:
    """`ILIK` is `ılık` and `İLİK` is `ilik`."""
    return text.replace("I", "ı").lower().replace("i\u0307", "i")


TURKISH = Language(
    code="tr",
    name="Turkish",
    default_backend="simplemma",
    orthography=Orthography(
        abbreviations=DATA / "abbreviations.txt",
        fold=fold,
        endings_after_apostrophe=True,
        ordinals_before_capitals=True,
        domains=("tr",),
    ),
    files=FileHabits(
        encodings=("cp1254", "iso8859-9"),
        text_columns=("metin", "içerik", "haber", "yazı", "belge", "cümle", "yorum", "mesaj"),
        label_columns=("kategori", "etiket", "etiketler", "sınıf", "konu", "tür"),
        id_columns=("kimlik", "no", "numara", "sıra"),
    ),
    mistaken_codes=("tur", "tr-tr", "tr_tr", "türkçe"),
)


@hookimpl
def languages() -> list[Language]:
    return [TURKISH]
