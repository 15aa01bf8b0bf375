"""Made-up sentences about words that are spelt like words of another class.

News and fiction have few commands, and `sorun` or `keser` in them is nearly always the noun. So
the model would learn the word and ignore its context. Here such words are put where the corpora
have a command, an aorist, a noun or a person's name, and only the new word is annotated.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, groupby
from operator import attrgetter
from random import Random

from flekta_turkish import fold
from flekta_turkish.building.lexicon.phonology import sound_after, spell
from flekta_turkish.building.lexicon.stems import Root
from flekta_turkish.building.listing import ListedReading, list_readings
from flekta_turkish.building.sources.corpora import GoldSentence, GoldToken, split_analysis
from flekta_turkish.morphology.alphabet import capitalised, plain
from flekta_turkish.morphology.automaton import UNSEEN
from flekta_turkish.morphology.lexicon import FIRST_LISTED, RootLexicon

MADE_UP = "made-up"  # The corpus of these sentences.

# The slots that a word can be put in, named by the tags that it then has.
_COMMAND, _AORIST = "+Verb+Pos+Imp+A2pl", "+Verb+Pos+Aor+A3sg"
_WHILE = "+Verb+Pos+Aor^DB+Adverb+While"
_NOUN, _ADJECTIVE = "+Noun+A3sg+Pnon+Nom", "+Adj"
_PERSON, _FOREIGNER = "person", "foreigner"
# The ending that puts a treebank's verb in a slot.
_ENDINGS = {_COMMAND: "y?[ıiuü]n", _AORIST: "[aeıiuü]?r", _WHILE: "[aeıiuü]?rken"}
# How many copies are made of each place, on average.
_COPIES = {_COMMAND: 2.5, _AORIST: 1.5, _WHILE: 1, _NOUN: 0.04, _ADJECTIVE: 0.04}
_COPIES |= {_PERSON: 2, _FOREIGNER: 0.4}
_COPIES_OF_PREDICATE = 0.5  # For a noun or an adjective where a verb could stand.
_COPIES_OF_PHRASE = 0.12  # For one after its modifier, where the sentence is then ended.
_COPIES_OF_AMOUNT = 0.7  # The same after a number.
_COPIES_OF_PROGRESSIVE = 3
_MODIFIERS = {_NOUN: ("DET", "ADJ", "NUM"), _ADJECTIVE: ("ADV",)}
_PROGRESSIVE = "+Verb+Pos+Prog1+A3sg"
_PERSONS = {"person-names", "proper"}
_WIDEST_GAP = 12  # In bits. Nobody means `yarın` as a command.
_WIDEST_GAP_OF_NOUN = 2  # The dictionary has a noun `olur`, but people mean the verb.
_WEIGHT_OF_PERSON = 3  # Beside 1 for any other listed name that is also a word.
_BEFORE, _AFTER = 6, 4  # The tokens that are kept around the new word.

_PAST = re.compile(r"[dt][ıiuü]")
_PLAIN_ENDING = re.compile("[dt][ıiuü](?!r)|m[aeıiuü]|y?[ae]c[ae]")  # It derives no other verb.
_IMPERATIVES = {
    "": "+Pos+Imp+A2sg",
    "(y)In": "+Pos+Imp+A2pl",
    "mA": "+Neg+Imp+A2sg",
    "mAyIn": "+Neg+Imp+A2pl",
}
_ODDS_OF_IMPERATIVES = (5, 5, 1, 1)
# NEW is the made-up word. REST is all before the statement's verb, and LAST one word of that.
_FRAMES_WITH_OBJECT = ("REST NEW .", "REST NEW .", "LAST NEW .", "REST NEW !")
_FRAMES = (*_FRAMES_WITH_OBJECT, "NEW LAST !", "NEW , LAST", "NEW !", '" NEW ! "')
_STATEMENTS = ("REST NEW .", "REST NEW .", "REST NEW ?")
_OBJECT_CASES = ("Acc", "Dat", "Loc", "Abl")


class Lookalikes:
    """For each slot, the words that fit it although they could be read otherwise."""

    def __init__(
        self, lexicon: RootLexicon, roots: Sequence[Root], frequencies: Mapping[str, float]
    ) -> None:
        self._random = Random(0)
        self.persons = {root.spelling for root in roots if root.sources & _PERSONS}
        self._progressives: dict[str, str] = {}  # By verb, where two verbs share the form.
        weighted: dict[str, list[tuple[GoldToken, float]]] = defaultdict(list)
        readings = list_readings(lexicon, [word for word in frequencies if word.isalpha()]).readings
        for _, group in groupby(filter(_is_exact, readings), attrgetter("form")):
            own = list(group)
            if (name := capitalised(own[0].form)) in self.persons:
                weighted[_PERSON].append((_name(name), _WEIGHT_OF_PERSON))
            progressives = [reading for reading in own if reading.groups.tags == _PROGRESSIVE]
            if len(progressives) > 1:
                self._progressives |= {reading.stem: reading.form for reading in progressives}
            for reading, surprisal in _rival_readings(own):
                token = _annotated(reading.form, reading.stem + reading.groups.tags)
                weighted[reading.groups.tags].append((token, 2 ** (-surprisal / 3)))
        words = {root.spelling for root in roots if root.pos in ("Noun", "Adj") and root.count}
        for root in roots:
            if root.pos == "Name" and root.spelling.istitle() and plain(root.spelling) in words:
                weighted[_PERSON].append((_name(root.spelling), 1))
            if root.sources == {"proper-from-corpus"} and root.spelling.isascii():
                weighted[_FOREIGNER].append((_name("W" + root.spelling.lower()), 1))
        self._shared_forms = set(self._progressives.values())
        self._words = {slot: [token for token, _ in own] for slot, own in weighted.items()}
        self._totals = {slot: list(accumulate(w for _, w in own)) for slot, own in weighted.items()}

    def sentences(self, sentences: Iterable[GoldSentence]) -> Iterator[GoldSentence]:
        for sentence in sentences:
            tokens = sentence.tokens
            for place, token in enumerate(tokens):
                if token.form in self.persons and _is_name(token):
                    yield from self._names(tokens, place)
                elif slot := _slot_of(token):
                    yield from self._words_in(slot, tokens, place)
                if token.upos == "VERB" and token.lemma in self._progressives:
                    yield from self._in_progressive(tokens, place)
            if _ends_in_past(tokens):
                yield from self._commands(tokens)

    def without_doubtful(self, sentence: GoldSentence) -> GoldSentence:
        """Drop the annotations that the corpora's programs made without regard to context.

        They give a progressive the same verb everywhere, and TrMor calls a last `gelir` a noun.
        """
        tokens = list(sentence.tokens)
        for place, token in enumerate(tokens):
            has_aorist_rival = any(text.endswith(_AORIST) for text in token.analyses[1:])
            is_amount = place > 0 and "+Num" in "".join(tokens[place - 1].analyses[:1])
            is_doubtful = has_aorist_rival and _is_last_word(tokens, place) and not is_amount
            if is_doubtful or self._is_shared_progressive(token):
                tokens[place] = GoldToken(token.form)
        return replace(sentence, tokens=tuple(tokens))

    def _draw(self, slot: str, copies: float) -> list[GoldToken]:
        """So many words on average."""
        if slot not in self._words:
            return []
        count = int(copies + self._random.random())
        return self._random.choices(self._words[slot], cum_weights=self._totals[slot], k=count)

    def _names(self, tokens: Sequence[GoldToken], place: int) -> Iterator[GoldSentence]:
        for new in self._draw(_FOREIGNER, _COPIES[_FOREIGNER]):
            yield _substituted(tokens, place, new)
        # At the start, only a second capital tells `Umut Kaya` from `Umut bitti`.
        is_first_name = any(token.form.istitle() for token in tokens[place + 1 : place + 2])
        for new in self._draw(_PERSON, _COPIES[_PERSON]):
            if is_first_name:
                yield _substituted(tokens[place:], 0, new)
            elif place > 0:
                yield _substituted(tokens, place, new)

    def _words_in(
        self, slot: str, tokens: Sequence[GoldToken], place: int
    ) -> Iterator[GoldSentence]:
        is_predicate = slot in _MODIFIERS and _is_last_word(tokens, place)
        for new in self._draw(slot, _COPIES_OF_PREDICATE if is_predicate else _COPIES[slot]):
            yield _substituted(tokens, place, new)
        if place > 0 and tokens[place - 1].upos in _MODIFIERS.get(slot, ()):
            is_amount = tokens[place - 1].upos == "NUM"
            for new in self._draw(slot, _COPIES_OF_AMOUNT if is_amount else _COPIES_OF_PHRASE):
                yield _substituted((*tokens[: place + 1], GoldToken(".")), place, new)

    def _in_progressive(self, tokens: Sequence[GoldToken], place: int) -> Iterator[GoldSentence]:
        """`Evi yıktı` shows where `yıkıyor` is from `yık`, and not from `yıka`."""
        form, verb = fold(tokens[place].form), tokens[place].lemma
        if form.startswith(verb) and _PLAIN_ENDING.match(form, len(verb)):
            new = _annotated(self._progressives[verb], verb + _PROGRESSIVE)
            ended = (*tokens[: place + 1], GoldToken("."))
            yield from [_substituted(ended, place, new)] * _COPIES_OF_PROGRESSIVE

    def _is_shared_progressive(self, token: GoldToken) -> bool:
        stem, suffix, _ = token.form.partition("yor")
        return stem + suffix in self._shared_forms

    def _commands(self, statement: Sequence[GoldToken]) -> Iterator[GoldSentence]:
        """`Kapıyı açtı.` gives `Kapıyı açın.` and `Aç kapıyı!`, and a place for other verbs."""
        *rest, verb, _ = statement
        (ending,) = self._random.choices(list(_IMPERATIVES), _ODDS_OF_IMPERATIVES)
        letters, _ = next(spell(ending, sound_after(verb.lemma)))
        command = _annotated(verb.lemma + letters, f"{verb.lemma}+Verb{_IMPERATIVES[ending]}")
        yield _framed(self._random.choice(_FRAMES), command, rest)
        if rest[-1].case in _OBJECT_CASES:
            for new in self._draw(_COMMAND, 1):
                yield _framed(self._random.choice(_FRAMES_WITH_OBJECT), new, rest)
        if rest[-1].case in _OBJECT_CASES or rest[-1].upos in ("ADV", "ADP"):
            for new in self._draw(_AORIST, 1):
                yield _framed(self._random.choice(_STATEMENTS), new, rest)


def _is_exact(reading: ListedReading) -> bool:
    return reading.root >= FIRST_LISTED and reading.cost <= UNSEEN and not reading.is_restored


def _rival_readings(readings: Sequence[ListedReading]) -> Iterator[tuple[ListedReading, int]]:
    """A form's verbal and nominal readings, if it has both, with the surprisal of the rarer."""
    verbs = [reading for reading in readings if reading.groups.tags in _ENDINGS]
    others = [reading for reading in readings if reading.groups.derivations[0] in ("Noun", "Adj")]
    if not verbs or not others:
        return
    verb, other = (min(own, key=attrgetter("surprisal")) for own in (verbs, others))
    is_bare = other.groups.tags in (_NOUN, _ADJECTIVE)
    if verb.surprisal - other.surprisal <= _WIDEST_GAP and (is_bare or verb.groups.tags == _WHILE):
        surprisal = max(verb.surprisal, other.surprisal)
        yield verb, surprisal
        if is_bare and other.surprisal <= verb.surprisal + _WIDEST_GAP_OF_NOUN:
            yield other, surprisal


def _slot_of(token: GoldToken) -> str:
    if token.analyses:
        tags = split_analysis(token.analyses[0])[1]
        return tags if tags in _COPIES and token.form.islower() else ""
    form = fold(token.form)
    if token.upos == "VERB" and token.lemma and form.startswith(token.lemma):
        ending = form.removeprefix(token.lemma)
        return next((slot for slot, own in _ENDINGS.items() if re.fullmatch(own, ending)), "")
    if form != token.lemma:
        return ""
    return {"NOUN": _NOUN, "ADJ": _ADJECTIVE}.get(token.upos, "")


def _is_last_word(tokens: Sequence[GoldToken], place: int) -> bool:
    return place + 1 == len(tokens) or not tokens[place + 1].form[0].isalnum()


def _is_name(token: GoldToken) -> bool:
    return token.upos == "PROPN" or "+Prop" in "".join(token.analyses[:1])


def _ends_in_past(tokens: Sequence[GoldToken]) -> bool:
    if len(tokens) < 3 or (verb := tokens[-2]).upos != "VERB":
        return False
    return bool(verb.lemma and _PAST.fullmatch(verb.form.removeprefix(verb.lemma)))


def _annotated(form: str, analysis: str) -> GoldToken:
    """Two analyses, so that it is not taken for a word that TrMor left unanalysed."""
    return GoldToken(form, (analysis, analysis))


def _name(form: str) -> GoldToken:
    return GoldToken(form, (), form, "PROPN", "Nom")


def _substituted(tokens: Sequence[GoldToken], place: int, new: GoldToken) -> GoldSentence:
    if tokens[place].form[:1].isupper():
        new = new._replace(form=capitalised(new.form))
    before = [GoldToken(token.form) for token in tokens[max(place - _BEFORE, 0) : place]]
    after = [GoldToken(token.form) for token in tokens[place + 1 : place + 1 + _AFTER]]
    return GoldSentence((*before, new, *after), MADE_UP)


def _framed(frame: str, new: GoldToken, rest: Sequence[GoldToken]) -> GoldSentence:
    words = [GoldToken(t.form if t.upos == "PROPN" else fold(t.form)) for t in rest[-_BEFORE:]]
    parts = {"NEW": [new], "REST": words, "LAST": words[-1:]}
    tokens = [token for part in frame.split() for token in parts.get(part, [GoldToken(part)])]
    first = 1 if frame.startswith('"') else 0
    tokens[first] = tokens[first]._replace(form=capitalised(tokens[first].form))
    return GoldSentence(tuple(tokens), MADE_UP)
