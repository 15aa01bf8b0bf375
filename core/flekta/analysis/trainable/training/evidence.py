"""Word lists of other packages, as evidence for training, and the terms that come with them.

A trained pack never needs these packages again, but it holds words from them.
"""

from __future__ import annotations

from collections.abc import Mapping
from importlib.util import find_spec

WORDFREQ_CREDIT = (
    "wordfreq's word list, by Robyn Speer, which counts Wikipedia, OpenSubtitles, the SUBTLEX "
    "lists of Marc Brysbaert et al., and others: CC BY-SA 4.0. Commercial use is allowed; give "
    "credit, and share what you derive only under that licence."
)
# Up to this version, simplemma's dictionaries have no corrections from non-commercial treebanks.
_LAST_COMMERCIAL_SIMPLEMMA = (1, 2)


def simplemma_evidence(code: str) -> tuple[list[str], list[str]]:
    """Read simplemma's dictionary of a language, as `evidence` for `train_pack`.

    The dictionaries rest on lists under the Open Database License, whose terms pass to a pack.
    Those of simplemma 2.0 also hold corrections from non-commercial treebanks.

    Parameters
    ----------
    code : str
        simplemma's code for the language.

    Returns
    -------
    tuple of (list of str, list of str)
        Forms, and the lemma of each. Both are empty if simplemma lacks the language.

    Examples
    --------
    >>> from flekta.plugin import simplemma_evidence
    >>> forms, lemmas = simplemma_evidence("gd")
    >>> lemmas[forms.index("mnathan")]
    'bean'
    """
    from simplemma.strategies import DefaultDictionaryFactory

    try:
        dictionary = DefaultDictionaryFactory(cache_max_size=0).get_dictionary(code)
    except ValueError:
        return [], []
    forms = list(dictionary)
    return forms, list(map(dictionary.__getitem__, forms))


def simplemma_has(code: str) -> bool:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return code in SUPPORTED_LANGUAGES


def simplemma_credit() -> str:
    """The source and terms of `simplemma_evidence`, for the `credits` of `train_pack`.

    Returns
    -------
    str
        The terms depend on the version that is installed.

    Examples
    --------
    >>> from flekta.plugin import simplemma_credit
    >>> "Open Database License" in simplemma_credit()
    True
    """
    from simplemma import __version__ as version

    credit = (
        f"A dictionary of simplemma {version}, by Adrien Barbaresi, from Michal Měchura's "
        "lemmatization lists (Open Database License 1.0), Wiktionary (CC BY-SA) and others. "
        "Give credit, and share the pack's words only under those licences."
    )
    if tuple(map(int, version.split(".")[:2])) <= _LAST_COMMERCIAL_SIMPLEMMA:
        return credit
    return (
        f"{credit} It may also hold corrections from non-commercial treebanks, so the pack is "
        "NOT cleared for commercial use."
    )


def wordfreq_frequencies(code: str) -> Mapping[str, float]:
    """Read wordfreq's list of a language, as `frequencies` for `train_pack`.

    Its terms pass to a pack, so put `WORDFREQ_CREDIT` among the `credits`.

    Parameters
    ----------
    code : str
        wordfreq's code for the language.

    Returns
    -------
    mapping of str to float
        Each word's share of running text, the commonest first. Empty if wordfreq is missing or
        lacks the language.

    Examples
    --------
    >>> from flekta.plugin import wordfreq_frequencies
    >>> next(iter(wordfreq_frequencies("hu")))
    'a'
    """
    if find_spec("wordfreq") is None:
        return {}
    import wordfreq

    # Asked for a language that it lacks, wordfreq would answer with a related one.
    if code not in wordfreq.available_languages():
        return {}
    shares: Mapping[str, float] = wordfreq.get_frequency_dict(code)
    # It folds the Greek final sigma, so its `τησ` would match no form.
    return {word[:-1] + "ς" if word.endswith("σ") else word: shares[word] for word in shares}
