"""The tagged forms that the pack learns from beside its sentences."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Mapping, Sequence

from flekta.plugin import Analysis, strip_diacritics
from flekta_polish.training.dictionary import Reading, own_readings
from flekta_polish.training.paradigms import Paradigms
from flekta_polish.training.tags import analysis_for
from flekta_polish.training.usage import counted_readings

# About this share of a word's tokens in the frequency list are typed without diacritics.
_STRIPPED_SHARE = 0.03
_LEAST_KEPT_SHARE = 0.1


def word_list(
    readings: Mapping[str, Sequence[Reading]], frequencies: Mapping[str, float]
) -> Counter[tuple[str, Analysis]]:
    unit = min(frequencies.values())
    stripped: Counter[str] = Counter()
    for word in readings:
        if not word.isascii():
            stripped[strip_diacritics(word)] += round(
                _STRIPPED_SHARE * frequencies.get(word, 0) / unit
            )

    kept = {word: list(options) for word, options in readings.items()}
    for word, options in own_readings().items():
        kept.setdefault(word, []).extend(options)
    counts = {}
    for word, options in list(kept.items()):
        count = frequencies.get(word, unit) / unit
        counts[word] = max(count - stripped[word], _LEAST_KEPT_SHARE * count, 1)
        # `sie` is `się`, and not the plural of the archaic `si`. Nor is `moze` a surname.
        is_obscure = all(option.is_rare or option.lexeme[0].isupper() for option in options)
        if is_obscure and stripped[word] > _LEAST_KEPT_SHARE * count:
            del kept[word]
    listed = counted_readings(Paradigms.of(kept), counts)
    return listed + _before_clitics(listed, kept)


def _before_clitics(
    listed: Mapping[tuple[str, Analysis], int], words: Container[str]
) -> Counter[tuple[str, Analysis]]:
    """What a corpus leaves of `mogłem` when it cuts off `em`, where that is no word itself."""
    return Counter(
        (form[:-2], analysis_for(analysis.lemma, "praet:sg:m1"))
        for form, analysis in listed
        if form.endswith("łem") and analysis.upos == "VERB" and form[:-2] not in words
    )
