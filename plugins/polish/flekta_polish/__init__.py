"""Polish for flekta."""

from pathlib import Path

from flekta.plugin import Backend, FileHabits, Language, Orthography, hookimpl, pack_backend

FLEKTA_API = 1
DATA = Path(__file__).parent / "data"
PACK = DATA / "polish.pack"

LANGUAGE = Language(
    code="pl",
    name="Polish",
    default_backend="builtin",
    orthography=Orthography(
        abbreviations=DATA / "abbreviations.txt",
        endings_after_apostrophe=True,  # `Kennedy'ego`
        stops_join=True,  # `p.n.e.`
        domains=("pl",),
    ),
    files=FileHabits(
        encodings=("cp1250", "iso8859-2", "cp852"),
        missing_values=("#N/D", "#N/D!"),
        text_columns=(
            *("tekst", "treść", "wiadomość", "artykuł", "dokument", "zdanie"),
            *("komentarz", "opinia", "recenzja"),
        ),
        label_columns=("kategoria", "etykieta", "etykiety", "klasa", "temat", "dział"),
        id_columns=("identyfikator", "numer", "lp"),
        months=(
            *("styczeń stycznia", "luty lutego", "marzec marca", "kwiecień kwietnia"),
            *("maj maja", "czerwiec czerwca", "lipiec lipca", "sierpień sierpnia"),
            *("wrzesień września", "październik października"),
            *("listopad listopada", "grudzień grudnia"),
        ),
    ),
    grammar=DATA / "chunks.txt",
    vectors=DATA / "meaning.vectors",
    stop_words=DATA / "stop-words.txt",
    nominatives=DATA / "nominatives.txt",
    dependents_follow=True,
    lemma_accuracy=97.7,  # On a third of UD Polish-PUD, for a pack that learnt from the rest.
    mistaken_codes=("pol", "pl-pl", "pl_pl", "polski"),
)
# Change the version whenever the pack changes, so that stored analyses are made again.
BUILTIN = pack_backend(PACK, version="1")


@hookimpl
def languages() -> list[Language]:
    return [LANGUAGE]


@hookimpl
def backends(language: Language) -> list[Backend]:
    return [BUILTIN] if language.code == LANGUAGE.code else []
