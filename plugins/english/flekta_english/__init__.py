"""English for flekta."""

from pathlib import Path

from flekta.plugin import Backend, FileHabits, Language, Orthography, hookimpl, pack_backend

FLEKTA_API = 1
DATA = Path(__file__).parent / "data"
PACK = DATA / "english.pack"

# Without its apostrophe, each of these is `n't`: `dont`, `cant`.
_NEGATED = "ai are ca could did do does had has have is must should was were wo would"

LANGUAGE = Language(
    code="en",
    name="English",
    default_backend="builtin",
    orthography=Orthography(
        abbreviations=DATA / "abbreviations.txt",
        domains=("uk", "us", "ca", "au", "nz", "ie"),
        stops_join=True,
        clitics=("n't", "'s", "'m", "'re", "'ve", "'ll", "'d"),
        contractions=(
            *(f"{verb} nt" for verb in _NEGATED.split()),
            *("can not", "gon na", "wan na", "got ta"),
            *("i m", "i ve", "you re", "you ve", "they re", "they ve", "that s", "what s"),
        ),
    ),
    # The readers know the usual English names of columns in every language.
    files=FileHabits(encodings=("cp1252",)),
    grammar=DATA / "chunks.txt",
    vectors=DATA / "meaning.vectors",
    stop_words=DATA / "stop-words.txt",
    dependents_follow=True,
    lemma_accuracy=98.8,  # On the test file of UD English-EWT.
    mistaken_codes=("eng", "en-us", "en_us", "en-gb", "en_gb"),
)
# Change the version whenever the pack changes, so that stored analyses are made again.
BUILTIN = pack_backend(PACK, version="1")


@hookimpl
def languages() -> list[Language]:
    return [LANGUAGE]


@hookimpl
def backends(language: Language) -> list[Backend]:
    return [BUILTIN] if language.code == LANGUAGE.code else []
