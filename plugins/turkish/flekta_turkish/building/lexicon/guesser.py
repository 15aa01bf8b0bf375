"""The part of the automaton that reads unknown roots.

Any run of letters with a vowel may be a noun or a name. Only harmony and voicing restrict its
endings. At a cost it may take the other harmony, since `podcast-ler` is not spelt as it
sounds. A new verb must end in -lA, as `tweetle` and `formatla` do.
"""

from __future__ import annotations

from typing import NamedTuple

from flekta_turkish.building.lexicon.endings import Endings, Exit, Node, Point
from flekta_turkish.building.lexicon.phonology import Sound, sound_after
from flekta_turkish.morphology.alphabet import FOREIGN, LETTERS
from flekta_turkish.morphology.automaton import SLACK
from flekta_turkish.morphology.lexicon import GUESSED_NAME, GUESSED_NOUN, GUESSED_VERB, GUESSER

_SHORTEST_NOUN, _SHORTEST_VERB = 3, 5


class _State(NamedTuple):
    sound: Sound = Sound("", "")  # It has no harmony until a vowel has been read.
    length: int = 0
    ends_in_la: bool = False

    def after(self, letter: str) -> _State:
        length = min(self.length + 1, _SHORTEST_VERB)
        ends_in_la = self.sound.last == "l" and letter in "ae" and length == _SHORTEST_VERB
        return _State(sound_after(letter, self.sound.harmony), length, ends_in_la)

    def exits(self, endings: Endings) -> list[Exit]:
        ways = []
        if self.sound.harmony and self.length >= _SHORTEST_NOUN:
            ways += [(GUESSED_NOUN, "Noun"), (GUESSED_NAME, "Guessed-name")]
        if self.ends_in_la:
            ways.append((GUESSED_VERB, "Verb"))
        if self.sound.harmony and self.sound.last == "l" and self.length == _SHORTEST_VERB:
            ways.append((GUESSED_VERB, "Verb-before-Iyor"))
        return [
            Exit(root, endings.node([Point("", state, "", sound)]), cost)
            for root, state in ways
            for sound, cost in self._sounds(root)
        ]

    def _sounds(self, root: int) -> list[tuple[Sound, int]]:
        if root == GUESSED_VERB or self.sound.last == "vowel":
            return [(self.sound, 0)]
        other = "front" if self.sound.harmony.startswith("back") else "back"
        return [(self.sound, 0), (self.sound._replace(harmony=other), SLACK)]


def add_guesser(endings: Endings) -> None:
    numbers, todo = {_State(): GUESSER}, [_State()]
    while todo:
        state = todo.pop()
        node = endings.nodes[numbers[state]]
        node.exits.extend(state.exits(endings))
        for letter in LETTERS + FOREIGN + "-":
            following = state.after(letter)
            if following not in numbers:
                numbers[following] = len(endings.nodes)
                endings.nodes.append(Node({}, []))
                todo.append(following)
            node.edges[letter] = numbers[following]
