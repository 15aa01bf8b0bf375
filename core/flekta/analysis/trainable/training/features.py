"""The disambiguator's features, over the columns of `context`. A pack keeps its own list."""

from __future__ import annotations

from flekta.analysis.perceptron import Features
from flekta.analysis.trainable.context import CANDIDATE_COLUMNS, FORM_COLUMNS

TEMPLATES = (
    # The form alone.
    "doubt",
    "rarity",
    "tag",
    "role word[0]",
    "agreement ending[0]",
    # A name, or a common word at the start of a sentence or in a headline.
    "casing shape[-1] shape[0]",
    "casing shape[0] shape[1]",
    "casing shape[0] likely[-1]",
    "novelty shape[-1] shape[0]",
    # The neighbours.
    "role word[-1]",
    "role word[1]",
    "upos likely[1]",
    "role roles[1]",
    "role roles[-1]",
    "role likely[-1] likely[-2]",
    "role likely[1] likely[2]",
    "agreement ending[1]",
    "agreement ending[-1]",
    "lexeme likely[1]",
    "lexeme likely[-1]",
    "lexeme onset[1] roles[1]",
    # What governs the case, or shares it.
    "role verb[-1..-8]",
    "role verb[1..8]",
    "agreement head[1..4]",
    "role preposition[-1..-4]",
    "case lemma[-1]",
    "case lemma[0] preposition[-1..-4]",
    "case preposition[-1..-4] verb[-1..-8]",
    "case word[-1] cases[-2..-6]",
    # The clause: whether it has a verb, whether that agrees, and which cases its other nouns have.
    "role finite[-1..-8] finite[1..8]",
    "upos finite[1..8] shape[0]",
    "upos finite[-1..-8]",
    "concord predicate[-1..-8]",
    "concord predicate[1..8]",
    "case reflexive[-1..-8] finite[-1..-8]",
    "case cases[-1..-6] finite[-1..-6]",
    "case cases[1..6] finite[1..6]",
    # The choice before. With none from further back, a search for lemmas can skip most tokens.
    "role role[-1]",
    "agreement agreement[-1]",
)
FEATURES = Features(FORM_COLUMNS, CANDIDATE_COLUMNS, TEMPLATES)
# A wrong reading must lose by so many updates for each of these columns in which it is wrong.
MARGINS = {"tag": 4, "role": 6, "upos": 2, "lexeme": 3}
