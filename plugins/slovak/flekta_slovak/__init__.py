"""Slovak for flekta."""

from pathlib import Path

from flekta.plugin import Backend, FileHabits, Language, Orthography, hookimpl, pack_backend

FLEKTA_API = 1
DATA = Path(__file__).parent / "data"

LANGUAGE = Language(
    code="sk",
    name="Slovak",
    default_backend="builtin",
    orthography=Orthography(
        abbreviations=DATA / "abbreviations.txt",
        domains=("sk", "cz"),
        # `42. Košický maratón`. Few sentences start with a name's adjective or an oblique case.
        endings_after_ordinals=(
            *("ský", "ská", "ské", "sky", "ska", "cký", "cká", "cké"),
            *("ého", "ému", "ých"),
        ),
    ),
    files=FileHabits(
        encodings=("cp1250", "iso8859-2", "cp852"),
        missing_values=("#NEDOSTUPNÝ",),
        text_columns=("obsah", "správa", "článok", "dokument", "veta", "komentár", "recenzia"),
        label_columns=("kategória", "štítok", "štítky", "trieda", "téma", "rubrika", "označenie"),
        id_columns=("číslo", "identifikátor", "poradie"),
        months=(
            *("január januára", "február februára", "marec marca", "apríl apríla"),
            *("máj mája", "jún júna", "júl júla", "august augusta"),
            *("september septembra", "október októbra", "november novembra", "december decembra"),
        ),
    ),
    grammar=DATA / "chunks.txt",
    vectors=DATA / "meaning.vectors",
    stop_words=DATA / "stop-words.txt",
    nominatives=DATA / "nominatives.txt",
    dependents_follow=True,
    lemma_accuracy=96.1,  # On the test file of UD Slovak-SNK.
    mistaken_codes=("slk", "slo", "svk", "sk-sk", "sk_sk", "slovenčina"),
)
# Change the version whenever the pack changes, so that stored analyses are made again.
BUILTIN = pack_backend(DATA / "slovak.pack", version="2")


@hookimpl
def languages() -> list[Language]:
    return [LANGUAGE]


@hookimpl
def backends(language: Language) -> list[Backend]:
    return [BUILTIN] if language.code == LANGUAGE.code else []
