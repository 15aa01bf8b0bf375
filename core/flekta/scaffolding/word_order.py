"""Learning from a treebank on which side of their heads words stand, and in what they agree."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from flekta.formats.conllu.treebank import TreebankSentence, TreebankWord

BEFORE, AFTER = "before", "after"

_NOUNS = ("NOUN", "PROPN")
_MODIFIERS = ("ADJ", "DET", "NUM")
# By a word's UPOS: its relation to the head of its group, and that head's UPOS.
_DEPENDENTS = {
    "ADJ": ("amod", _NOUNS),
    "DET": ("det", _NOUNS),
    "NUM": ("nummod", _NOUNS),
    "ADP": ("case", (*_NOUNS, "PRON")),
    "AUX": ("aux", ("VERB",)),
    "PRON": ("expl", ("VERB",)),
    "VERB": ("amod", _NOUNS),
    "NOUN": ("nmod", _NOUNS),
}
_AGREEING = ("Case", "Number", "Gender", "NounClass")
# A word order counts if this share of the links have it, and agreement if this share agree.
_LEAST_SHARE = 0.15
_LEAST_AGREEMENT = 0.9
# Without trees, two nouns in a row each seem to depend on the other, so half is not enough.
_CLEAR_MAJORITY = 0.7
# Fewer links than this may be the treebank's mistakes.
_LEAST_LINKS = 5
# More sentences than this only take time.
_MOST_SENTENCES = 8000

_Link = tuple[TreebankWord, TreebankWord]  # A dependent and its head.


@dataclass(frozen=True)
class WordOrder:
    """By default, what most languages do."""

    # By UPOS: the sides of its head on which it stands, the commoner first.
    sides: Mapping[str, Sequence[str]] = field(
        default_factory=lambda: {
            **dict.fromkeys(_MODIFIERS, (BEFORE,)),
            **dict.fromkeys(("ADP", "AUX"), (BEFORE, AFTER)),
        }
    )
    agreement: Sequence[str] = ()  # The features that adjectives share with their nouns.
    gaps: bool = False  # Whether other words come between an auxiliary and its verb.
    reflexives: bool = False  # Whether a reflexive pronoun can be part of a verb.
    participles: bool = False  # Whether some adjectives are tagged as verbs.
    genitives_first: bool = False  # Whether a genitive comes between a noun and its adjectives.
    dependents_follow: bool = False  # Whether a noun that depends on another mostly follows it.


def learn_word_order(sentences: Sequence[TreebankSentence]) -> WordOrder:
    links: defaultdict[str, list[_Link]] = defaultdict(list)
    for sentence in sentences[:: 1 + len(sentences) // _MOST_SENTENCES]:
        for word, head in _links(sentence.words):
            links[word.upos].append((word, head))
    reflexives = [link for link in links["PRON"] if "Reflex=Yes" in link[0].feats]
    auxiliaries = links["AUX"]
    auxiliaries += reflexives  # They stand where auxiliaries do.
    distant = [link for link in auxiliaries if abs(_distance(link)) > 1]
    participles = [word for word, _ in links["VERB"] if word.head and "VerbForm=Part" in word.feats]
    genitives = [link for link in links["NOUN"] if "Case=Gen" in link[0].feats]
    following = [link for link in links["NOUN"] if _distance(link) < 0]
    return WordOrder(
        sides={upos: _sides(links[upos]) or usual for upos, usual in WordOrder().sides.items()},
        agreement=[feature for feature in _AGREEING if _agree(links["ADJ"], feature)],
        gaps=len(distant) > _LEAST_SHARE * len(auxiliaries),
        reflexives=len(reflexives) >= _LEAST_LINKS,
        participles=len(participles) >= _LEAST_LINKS,
        genitives_first=_sides(genitives) == [BEFORE],
        dependents_follow=len(following) > max(_LEAST_LINKS, _CLEAR_MAJORITY * len(links["NOUN"])),
    )


def _links(words: Sequence[TreebankWord]) -> Iterator[_Link]:
    by_id = {word.id: word for word in words}
    for place, word in enumerate(words):
        relation, tags = _DEPENDENTS.get(word.upos, ("", ()))
        if word.head:
            head = by_id.get(word.head) if word.deprel.partition(":")[0] == relation else None
        else:
            head = _only_neighbour(words, place, tags)
        if head and head.upos in tags:
            yield word, head


def _only_neighbour(
    words: Sequence[TreebankWord], place: int, tags: Sequence[str]
) -> TreebankWord | None:
    """Without a tree, a word tells its side only where one side alone has a likely head."""
    heads = []
    for side in (reversed(words[:place]), words[place + 1 :]):
        nearest = next((word for word in side if word.upos not in _MODIFIERS), None)
        if nearest and nearest.upos in tags:
            heads.append(nearest)
    return heads[0] if len(heads) == 1 else None


def _distance(link: _Link) -> int:
    return int(link[1].id) - int(link[0].id)


def _sides(links: Sequence[_Link]) -> list[str]:
    before = sum(_distance(link) > 0 for link in links)
    counts = sorted([(before, BEFORE), (len(links) - before, AFTER)], reverse=True)
    return [side for count, side in counts if count > _LEAST_SHARE * len(links)]


def _agree(links: Sequence[_Link], feature: str) -> bool:
    pairs = ((_values(word, feature), _values(head, feature)) for word, head in links)
    shared = [bool(own & heads) for own, heads in pairs if own and heads]
    enough = len(shared) >= max(_LEAST_LINKS, len(links) / 4)
    return enough and sum(shared) >= _LEAST_AGREEMENT * len(shared)


def _values(word: TreebankWord, feature: str) -> set[str]:
    pairs = (pair.partition("=") for pair in word.feats.split("|"))
    return {value for name, _, values in pairs if name == feature for value in values.split(",")}
