"""simplemma's dictionaries as evidence for training. A trained pack never needs them again."""

from __future__ import annotations

SIMPLEMMA_CREDIT = (
    "A dictionary of simplemma, by Adrien Barbaresi. Its sources, among them Michal Měchura's "
    "lemmatization lists (Open Database License) and Wiktionary, keep their own licences."
)


def simplemma_evidence(code: str) -> tuple[list[str], list[str]]:
    """Forms and their lemmas; none if simplemma lacks the language."""
    from simplemma.strategies import DefaultDictionaryFactory

    try:
        dictionary = DefaultDictionaryFactory(cache_max_size=0).get_dictionary(code)
    except ValueError:
        return [], []
    forms = list(dictionary)
    return forms, list(map(dictionary.__getitem__, forms))
