"""One set of tags for every source: UD Polish-PUD's, less the features that only restate a form."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

from flekta.plugin import Analysis, TreebankSentence, TreebankToken

Sentence = list[tuple[str, Analysis]]

DATA = Path(__file__).parent / "data"

_KEPT_FEATURES = frozenset(
    ("Abbr", "Animacy", "Aspect", "Case", "Degree", "Foreign", "Gender", "Hyph", "Mood", "Number")
) | {"NumForm", "Person", "Polarity", "Poss", "PronType", "Reflex", "Tense", "VerbForm", "Voice"}
_GENDERLESS = frozenset(("ja", "ty", "my", "wy"))


def rows_of(path: Path) -> Iterator[list[str]]:
    """The words of each line that is no comment."""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            yield line.split()


def features_of(feats: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in feats.split("|") if "=" in pair)


@cache
def closed_classes() -> dict[tuple[str, str], tuple[str, str]]:
    """From a lemma and its class in the dictionary to its UPOS and its own features."""
    return {
        (lemma, word_class): (upos, feats)
        for word_classes, upos, feats, *lemmas in rows_of(DATA / "closed-classes.txt")
        for word_class in word_classes.split(",")
        for lemma in lemmas
    }


@cache
def _own_features() -> dict[tuple[str, str], str]:
    return {(lemma, upos): feats for (lemma, _), (upos, feats) in closed_classes().items()}


def analysis_of(lemma: str, upos: str, features: Mapping[str, str]) -> Analysis:
    kept = {name: value for name, value in features.items() if name in _KEPT_FEATURES}
    kept.pop("PronType", None)
    kept |= features_of(_own_features().get((lemma, upos), ""))
    if kept.get("Number") == "Ptan":  # `drzwi` agrees as a plural.
        kept["Number"] = "Plur"
    if lemma in _GENDERLESS:
        kept.pop("Gender", None)
        kept.pop("Animacy", None)
    if upos in ("DET", "ADV") and "PronType" in kept:
        kept.pop("Degree", None)
    names = sorted(kept, key=str.lower)
    return Analysis(lemma, upos, "|".join(f"{name}={kept[name]}" for name in names))


def treebank_sentences(sentence: TreebankSentence) -> Iterator[Sentence]:
    """The sentence as it is written. If it has clitics, also as a corpus cuts it: `znał em`."""
    yield [(token.form, _whole(token)) for token in sentence.tokens]
    if len(sentence.words) > len(sentence.tokens):
        yield [
            (word.form, analysis_of(word.lemma, word.upos, features_of(word.feats)))
            for word in sentence.words
        ]


def _whole(token: TreebankToken) -> Analysis:
    """`chciałbym` is its verb, with the mood and the person of its clitics."""
    head, *clitics = token.words
    features = features_of(head.feats)
    for clitic in clitics if "Mood" in features else ():
        if clitic.lemma == "by":
            features["Mood"] = "Cnd"
            features.pop("Tense", None)
        elif person := features_of(clitic.feats).get("Person"):
            features["Person"] = person
    return analysis_of(head.lemma, head.upos, features)
