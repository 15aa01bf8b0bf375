"""Turkish for flekta."""

from pathlib import Path

from flekta.plugin import Backend, FileHabits, Language, Orthography, Steps, hookimpl
from flekta_turkish.wrappers import WRAPPERS

FLEKTA_API = 1
DATA = Path(__file__).parent / "data"


def fold(text: str) -> str:
    """`ILIK` is `ılık` and `İLİK` is `ilik`."""
    return text.replace("I", "ı").lower().replace("i\u0307", "i")


TURKISH = Language(
    code="tr",
    name="Turkish",
    default_backend="builtin",
    orthography=Orthography(
        abbreviations=DATA / "abbreviations.txt",
        fold=fold,
        endings_after_apostrophe=True,
        ordinals_before_capitals=True,
        domains=("tr",),
    ),
    files=FileHabits(
        encodings=("cp1254", "iso8859-9", "cp857"),
        text_columns=("metin", "içerik", "haber", "yazı", "belge", "cümle", "yorum", "mesaj"),
        label_columns=("kategori", "etiket", "etiketler", "sınıf", "konu", "tür", "duygu"),
        id_columns=("kimlik", "no", "numara", "sıra"),
        missing_values=("#YOK",),
        months=(
            *("ocak oca", "şubat şub", "mart", "nisan nis", "mayıs", "haziran haz", "temmuz tem"),
            *("ağustos ağu", "eylül eyl", "ekim eki", "kasım kas", "aralık ara"),
        ),
    ),
    grammar=DATA / "chunks.txt",
    stop_words=DATA / "stop-words.txt",
    nominatives=DATA / "nominatives.txt",
    vectors=DATA / "meaning.vectors",
    mistaken_codes=("tur", "tr-tr", "tr_tr", "türkçe"),
    official_models={"udpipe": "turkish-imst"},
    lemma_accuracy=93.8,  # On the test file of UD Turkish BOUN.
)


def _load_builtin(language: Language, model: str | None) -> Steps:
    from flekta_turkish.morphology.backend import Builtin

    return Steps([Builtin()])


BUILTIN = Backend(
    name="builtin",
    load=_load_builtin,
    hooks=("morph_analyse", "disambiguate"),
    version="2",
    summary="finite-state morphology in Oflazer's notation, with a perceptron",
)


@hookimpl
def languages() -> list[Language]:
    return [TURKISH]


@hookimpl
def backends(language: Language) -> list[Backend]:
    return [BUILTIN, *WRAPPERS] if language.code == TURKISH.code else []
