"""Czech for flekta."""

from pathlib import Path

from flekta.plugin import Backend, FileHabits, Language, Orthography, hookimpl, pack_backend

FLEKTA_API = 1
DATA = Path(__file__).parent / "data"
PACK = DATA / "czech.pack"

CZECH = Language(
    code="cs",
    name="Czech",
    default_backend="builtin",
    orthography=Orthography(
        abbreviations=DATA / "abbreviations.txt",
        domains=("cz", "sk"),
        # `42. Pražský maraton`. Few sentences start with a name's adjective or an oblique case.
        endings_after_ordinals=(
            *("ský", "ská", "ské", "skou", "ským", "cký", "cká", "cké", "ckou", "ckým"),
            *("ého", "ému", "ém", "ých", "ího", "ním", "ních"),
        ),
    ),
    files=FileHabits(
        encodings=("cp1250", "iso8859-2", "cp852"),
        missing_values=("#NENÍ_K_DISPOZICI",),
        text_columns=("obsah", "zpráva", "článek", "dokument", "věta", "komentář", "recenze"),
        label_columns=("kategorie", "štítek", "štítky", "třída", "téma", "rubrika", "označení"),
        id_columns=("číslo", "identifikátor", "pořadí"),
        months=(
            *("leden ledna", "únor února", "březen března", "duben dubna", "květen května"),
            *("červen června", "červenec července", "srpen srpna", "září", "říjen října"),
            *("listopad listopadu", "prosinec prosince"),
        ),
    ),
    grammar=DATA / "chunks.txt",
    vectors=DATA / "meaning.vectors",
    stop_words=DATA / "stop-words.txt",
    nominatives=DATA / "nominatives.txt",
    dependents_follow=True,
    lemma_accuracy=99.0,  # On the test file of UD Czech-CAC.
    mistaken_codes=("cz", "ces", "cze", "cs-cz", "cs_cz", "čeština"),
    official_models={"udpipe": "czech-pdt"},
)


@hookimpl
def languages() -> list[Language]:
    return [CZECH]


@hookimpl
def backends(language: Language) -> list[Backend]:
    return [pack_backend(PACK, version="2")] if language.code == CZECH.code else []
