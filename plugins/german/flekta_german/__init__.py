"""German for flekta."""

from pathlib import Path

from flekta.plugin import Backend, FileHabits, Language, Orthography, hookimpl, pack_backend
from flekta_german.spelling import respell

FLEKTA_API = 1
DATA = Path(__file__).parent / "data"
PACK = DATA / "german.pack"

LANGUAGE = Language(
    code="de",
    name="German",
    default_backend="builtin",
    orthography=Orthography(
        abbreviations=DATA / "abbreviations.txt",
        ordinals_before_capitals=True,
        domains=("de", "at", "ch"),
        hyphens_join=True,
        stops_join=True,
        clitics=("'s",),
    ),
    files=FileHabits(
        encodings=("cp1252", "cp850"),
        text_columns=(
            *("inhalt", "nachricht", "artikel", "dokument", "satz"),
            *("kommentar", "rezension", "freitext", "beitrag"),
        ),
        label_columns=("kategorie", "klasse", "thema", "rubrik", "ressort", "etikett"),
        id_columns=("nr", "nummer", "kennung"),
        missing_values=("#NV",),
        months=(
            *("januar jänner", "februar", "märz mär mrz", "april"),
            *("mai", "juni", "juli", "august"),
            *("september", "oktober okt", "november", "dezember dez"),
        ),
    ),
    grammar=DATA / "chunks.txt",
    vectors=DATA / "meaning.vectors",
    stop_words=DATA / "stop-words.txt",
    nominatives=DATA / "nominatives.txt",
    dependents_follow=True,
    lemma_accuracy=98.2,  # On the test file of UD German-GSD.
    mistaken_codes=("deu", "ger", "de-de", "de_de", "deutsch"),
)
# Change the version whenever the pack changes, so that stored analyses are made again.
BUILTIN = pack_backend(PACK, version="1", respell=respell)


@hookimpl
def languages() -> list[Language]:
    return [LANGUAGE]


@hookimpl
def backends(language: Language) -> list[Backend]:
    return [BUILTIN] if language.code == LANGUAGE.code else []
