"""Learning from a treebank which verbs and adjectives say too little to be key terms."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from flekta.formats.conllu.treebank import TreebankSentence
from flekta.text.spelling import lower

# A verb is light if it has this share of all verbs' uses, as `have`, `get` and `go` do.
_LIGHT_SHARE = 0.015
# Fewer uses may be the treebank's mistakes, or its subject.
_LEAST_USES, _LEAST_LIGHT_USES = 3, 30


def learn_stop_words(sentences: Sequence[TreebankSentence]) -> dict[str, list[str]]:
    """Lemmas in lower case, under their headings in `stop-words.txt`."""
    words = [word for sentence in sentences for word in sentence.words if word.lemma.isalpha()]
    auxiliaries = Counter(lower(word.lemma) for word in words if word.upos == "AUX")
    verbs = Counter(lower(word.lemma) for word in words if word.upos == "VERB")
    ordinals = Counter(lower(word.lemma) for word in words if "NumType=Ord" in word.feats)
    light_uses = max(_LEAST_LIGHT_USES, _LIGHT_SHARE * verbs.total())
    return {
        "Auxiliaries, which are sometimes main verbs": _with_uses(auxiliaries, _LEAST_USES),
        "The commonest verbs": _with_uses(verbs, light_uses),
        "Ordinals": _with_uses(ordinals, _LEAST_USES),
    }


def _with_uses(counts: Counter[str], least: float) -> list[str]:
    return sorted(lemma for lemma, count in counts.items() if count >= least)
