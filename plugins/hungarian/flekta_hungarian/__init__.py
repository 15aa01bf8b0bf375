"""Hungarian for flekta."""

from pathlib import Path

from flekta.plugin import Backend, FileHabits, Language, Orthography, hookimpl, pack_backend

FLEKTA_API = 1
DATA = Path(__file__).parent / "data"
PACK = DATA / "hungarian.pack"

LANGUAGE = Language(
    code="hu",
    name="Hungarian",
    default_backend="builtin",
    orthography=Orthography(
        abbreviations=DATA / "abbreviations.txt",
        hyphens_join=True,  # `EU-ban`, `2004-ben`
        ordinals_before_capitals=True,  # `II. Rákóczi Ferenc`
        domains=("hu",),
    ),
    files=FileHabits(
        encodings=("cp1250", "iso8859-2", "cp852"),
        missing_values=("#HIÁNYZIK",),
        text_columns=(
            *("szöveg", "tartalom", "üzenet", "cikk", "dokumentum", "mondat"),
            *("megjegyzés", "hozzászólás", "vélemény"),
        ),
        label_columns=("kategória", "címke", "címkék", "osztály", "téma", "rovat"),
        id_columns=("azonosító", "sorszám"),
        months=(
            *("január", "február", "március", "április", "május", "június"),
            *("július", "augusztus", "szeptember", "október", "november", "december"),
        ),
    ),
    grammar=DATA / "chunks.txt",
    vectors=DATA / "meaning.vectors",
    stop_words=DATA / "stop-words.txt",
    nominatives=DATA / "nominatives.txt",
    lemma_accuracy=98.2,  # On the test file of NYTK-NerKor.
    mistaken_codes=("hun", "hu-hu", "hu_hu", "magyar"),
)
# Change the version whenever the pack changes, so that stored analyses are made again.
BUILTIN = pack_backend(PACK, version="1")


@hookimpl
def languages() -> list[Language]:
    return [LANGUAGE]


@hookimpl
def backends(language: Language) -> list[Backend]:
    return [BUILTIN] if language.code == LANGUAGE.code else []
