from dataclasses import replace
from itertools import accumulate, pairwise

import nltk
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flekta import FlektaError
from flekta.analysis.chunking.chunker import Chunker
from flekta.analysis.chunking.grammar import parse_grammar
from flekta.analysis.chunking.terms import chunk_words
from flekta.plugin import Analyses, Analysis, Documents


def tagged(*sentences):
    """Each word is `TAG`, or `lemma/TAG/feats`."""
    words = [[w.split("/") if "/" in w else ["x", w] for w in s.split()] for s in sentences]
    ends = [0, *accumulate(map(len, words))]
    spans = [[(i, i + 1) for i in range(a, b)] for a, b in pairwise(ends)]
    documents = Documents.from_spans(["x" * ends[-1]], [spans])
    analyses = Analyses.of([Analysis(*word) for sentence in words for word in sentence])
    return replace(documents, analyses=analyses, analysis_ids=np.arange(ends[-1], dtype=np.int32))


def chunked(grammar, *sentences):
    documents = tagged(*sentences)
    return replace(documents, chunks=Chunker(parse_grammar(grammar)).chunk(documents))


def groups(grammar, *sentences):
    return [
        (chunk.kind, [token.index for token in chunk.tokens])
        for sentence in chunked(grammar, *sentences)[0].sentences
        for chunk in sentence.chunks
    ]


def nltk_groups(grammar, *sentences):
    parser, found, first = nltk.RegexpParser(grammar), [], 0
    for tags in map(str.split, sentences):
        tree = parser.parse(list(enumerate(tags, first)))
        found += [
            (node.label(), [index for index, _ in node.leaves()])
            for node in tree
            if isinstance(node, nltk.Tree)
        ]
        first += len(tags)
    return found


SENTENCES = st.lists(
    st.lists(st.sampled_from(["A", "AB", "N", "V"]), min_size=1, max_size=12).map(" ".join),
    min_size=1,
    max_size=3,
)
TAGS = st.sampled_from(["<A>", "<N>", "<V>", "<A.*>", "<N|V>", "<NG>", "<.*>"])
COUNTS = st.sampled_from(["", "", "?", "*", "+", "+?", "{1,2}", "{2}"])
SEQUENCES = st.lists(st.tuples(TAGS, COUNTS).map("".join), min_size=1, max_size=3).map("".join)
PATTERNS = SEQUENCES | st.builds("({}|{}{}){}".format, TAGS, TAGS, SEQUENCES, COUNTS)
SIDES = st.builds("{}{}".format, TAGS, st.sampled_from(["", "+"]))
RULES = st.one_of(
    PATTERNS.map("{{{}}}".format),
    st.builds("}}{}{}{{".format, TAGS, PATTERNS),  # NLTK cannot strip what may be empty.
    st.builds("{}{{{}}}{}".format, SIDES, SIDES, SIDES),
    st.builds("{}{{}}{}".format, SIDES, SIDES),
)
STAGES = st.lists(st.lists(RULES, min_size=1, max_size=3), min_size=1, max_size=3)


@settings(max_examples=300)
@given(STAGES, SENTENCES)
def test_any_grammar_gives_nltks_groups(stages, sentences):
    grammar = "\n".join(
        f"{label}:\n" + "\n".join(rules)
        for label, rules in zip(("NG", "PG", "VG"), stages, strict=False)
    )
    assert groups(grammar, *sentences) == nltk_groups(grammar, *sentences)


@pytest.mark.parametrize("rule", ["<N>}{<A.*>", "<A>+}{<N><V>", "}<V>+{\n<N>{}<N>", "}<A><V>{"])
@given(sentences=SENTENCES)
def test_cutting_up_a_whole_sentence_gives_nltks_groups(rule, sentences):
    grammar = "NG: {<.*>+}  # everything\n" + rule
    assert groups(grammar, *sentences) == nltk_groups(grammar, *sentences)


def test_marked_words_must_agree():
    grammar = "%agree Case Gender\nNG: {<~ADJ>*<~NOUN>}"
    noun = "voda/NOUN/Case=Nom|Gender=Fem"
    assert groups(grammar, f"a/ADJ/Case=Nom|Gender=Fem,Neut ADJ {noun}") == [("NG", [0, 1, 2])]
    assert groups(grammar, f"a/ADJ/Case=Gen|Gender=Fem ADJ {noun}") == [("NG", [1, 2])]


def test_conditions_on_lemmas_and_features():
    grammar = "%let BARE = <NOUN; Case=Nom|>\nVG: {$BARE <; lemma=et|ol; Mood!=Imp>}"
    sentences = ("NOUN et/VERB", "a/NOUN/Case=Dat et/VERB", "NOUN et/VERB/Mood=Imp", "NOUN VERB")
    assert groups(grammar, *sentences) == [("VG", [0, 1])]


def test_a_condition_on_a_back_ends_own_string():
    documents = tagged("NOUN NOUN NOUN")
    rows = [Analysis("x", "NOUN", extras=(("WordTag", tag),)) for tag in ("Noun", "Adj", "Noun")]
    documents = replace(documents, analyses=Analyses.of(rows))
    chunks = Chunker(parse_grammar("NG: {<NOUN; WordTag=Adj> <NOUN>}")).chunk(documents)
    assert chunks.ids.tolist() == [-1, 0, 0]


def test_a_group_may_have_gaps():
    grammar = "NG: {<ADJ>*<NOUN>}\nVG: {<PRON><-NG|ADV>*<VERB>}"
    assert groups(grammar, "PRON ADJ NOUN ADV VERB") == [("VG", [0, 4]), ("NG", [1, 2])]


def test_a_verb_group_has_one_name_in_any_order():
    words = ["být/AUX", "zastoupený/ADJ/Voice=Pass", "se/PRON"]
    for order in (words, words[::-1]):
        documents = chunked("VG: {<.*>+}", " ".join(order))
        _, tokens, by_stem = chunk_words(documents)
        assert [documents[0][int(t)].lemma for t in tokens] == ["být", "zastoupený", "se"]
        assert by_stem.tolist() == [False, True, False]


def test_an_ambiguous_pattern_does_not_take_exponential_time():
    assert groups("NG: {(<A>|<A>)*<N>}", "A " * 60) == []


@pytest.mark.parametrize(
    ("grammar", "message"),
    [
        ("{<N>}", "line 1: a rule needs a label"),
        ("NG:\n{(<N>}", "line 2: a '\\(' has no"),
        ("NG: {N}", "out of place"),
        ("NG: {<N(>}", "not a regular expression"),
        ("NG: {$X}", "no %let"),
        ("NG: {<N; Case>}", "not a condition"),
        ("NG: {((<N>{99}){99}){99}}", "too long"),
        ("NP: {<N>}", "no rule for any of NG"),
    ],
)
def test_a_bad_grammar_is_explained(grammar, message):
    with pytest.raises(FlektaError, match=message):
        parse_grammar(grammar)
