"""Short sentences of the kinds that the treebank lacks: dialogue, narrative and messages.

A line of the files in `data/sentences/` is a sentence. A token may have labels after slashes: its
lemma, its UPOS, or values of its features, as in `panie/pan/Voc`. The lemma `=` is the form itself.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from flekta.plugin import Analysis
from flekta_polish.training.conventions import DATA, Sentence, analysis_of, features_of, rows_of

# A word without labels gets an analysis if this share of its listed tokens have it, or one that
# differs in gender only. Otherwise it serves as context.
_CERTAIN = 0.9
_CASES = frozenset(("Nom", "Gen", "Dat", "Acc", "Ins", "Loc", "Voc"))


def own_sentences(listed: Mapping[tuple[str, Analysis], int]) -> Iterator[Sentence]:
    rows = [row for path in sorted((DATA / "sentences").glob("*.txt")) for row in rows_of(path)]
    forms = {token.partition("/")[0].lower() for row in rows for token in row}
    options: dict[str, Counter[Analysis]] = defaultdict(Counter)
    for (form, analysis), count in listed.items():
        if form in forms:
            options[form][analysis] += count
    for row in rows:
        tokens = [token.split("/") for token in row]
        yield [(form, _analysis(form, labels, options[form.lower()])) for form, *labels in tokens]


def _analysis(form: str, labels: Sequence[str], options: Counter[Analysis]) -> Analysis:
    if not any(map(str.isalnum, form)):
        return Analysis(form, "PUNCT")
    if labels:
        return _labelled({form.lower() if label == "=" else label for label in labels}, options)
    for best, _ in options.most_common(1):
        alike = sum(count for other, count in options.items() if _gist(other) == _gist(best))
        if alike >= _CERTAIN * options.total():
            return best
    return Analysis()


def _gist(analysis: Analysis) -> tuple[str, str, str | None]:
    return analysis.lemma, analysis.upos, features_of(analysis.feats).get("Case")


def _labelled(labels: set[str], options: Counter[Analysis]) -> Analysis:
    """The commonest analysis that fits. The list lacks a word's rarest cases, so any case may."""
    for wanted in labels, labels - _CASES:
        for analysis, _ in options.most_common():
            features = features_of(analysis.feats)
            if wanted <= {analysis.lemma, analysis.upos, *features.values()}:
                for case in labels & _CASES:
                    features["Case"] = case
                return analysis_of(analysis.lemma, analysis.upos, features)
    return Analysis()
