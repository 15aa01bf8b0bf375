"""The compiled lexicon: its tables, and what their columns mean. `building/` fills them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from flekta.plugin import Array, Ints
from flekta_turkish.morphology.forms import HEAD_STATES

# Nodes with fixed numbers. CLITICS reads backwards. Each of HEAD_STATES has one from HEAD_NODES on.
END, LISTED, CLITICS, GUESSER, HEAD_NODES = range(5)

# The first roots have no spelling of their own: those of HEAD_STATES, then the guesser's.
GUESSED_NOUN = len(HEAD_STATES)
GUESSED_VERB, GUESSED_NAME, FIRST_LISTED = GUESSED_NOUN + 1, GUESSED_NOUN + 2, GUESSED_NOUN + 3

# The columns of `RootLexicon.roots`.
ROOT_KIND = 0  # One of the kinds below.
ROOT_COST = 1  # 0, or UNSEEN if no annotated sentence has it. See `automaton`.
ROOT_SOURCES = 2  # Its class, and which dictionaries have it.
ROOT_COUNT = 3  # log2 of its count in the annotated sentences.
ROOT_USAGE = 4  # log2 of its estimated frequency in running text, from 0 up if it is listed.
ROOT_COINING = 5  # One of the ways below.
ROOT_COLUMNS = 6
# People type an ABBREVIATION in small letters too: `tl`. Only capitals can mean INITIALS: `ML`.
WORD, NAME, ABBREVIATION, INITIALS = range(4)
BARREN, REGULAR, FRONTED = range(3)  # How a root coins words: not at all, `tuz-lu`, `saat-li`.

# The columns of `RootLexicon.groups`. The first six are hashes.
GROUP_TAGS, GROUP_KIND, GROUP_CASE, GROUP_POSSESSOR, GROUP_AGREEMENT = range(5)
GROUP_STEP = 5  # The derivation that opens it, as a step of a chain of derivations.
GROUP_CLASS = 6  # One of the classes below.
GROUP_IS_NEGATIVE = 7
GROUP_IS_TRANSPARENT = 8  # It makes no new word: a copula, `-ki`, an adjective used as a noun.
GROUP_SUFFIX_OF_NOUN, GROUP_SUFFIX_OF_VERB = 9, 10  # What it coins a word with, or 0.
GROUP_MOOD = 11  # 0, STATEMENT or COMMAND.
GROUP_IS_ADDRESS = 12  # It speaks to somebody: an interjection, a command or a second person.
GROUP_BITS_LAST, GROUP_BITS_INNER = 13, 14  # -log2 of its probability, at a word's end and before.
# A word that ends in a group of COMMON_CLASS is a noun or an adjective that may serve as a name.
OTHER_CLASS, COMMON_CLASS, NAME_CLASS, VERB_CLASS = range(4)
STATEMENT, COMMAND = 1, 2

# The columns of `Headwords.entries`.
ENTRY_CHAIN = 0  # See `context.chained`.
ENTRY_WORD = 1  # A string, or 0 if this chain makes no listed word.
ENTRY_UPOS = 2  # An index into `tagging.UPOS_CHOICES`, or 0 to go by the tags.


class Automaton(NamedTuple):
    nodes: Ints  # Row `n` holds the first edge and the first exit of node `n`.
    edges: Ints  # The target times 256, plus the letter. A node's edges are sorted by letter.
    exits: Ints  # Rows of: root or group, target, cost, and a `bit_of` each letter that may follow.


class Headwords(NamedTuple):
    """The spellings of roots and of the words that derive from them."""

    text: Array  # The code points of all strings. The first strings spell the roots.
    text_offsets: Ints  # Per string, and one more.
    entry_offsets: Ints  # Root `r` has the entries `entry_offsets[r]:entry_offsets[r + 1]`.
    entries: Ints
    # A sound is how a word ends, as far as a suffix cares. The empty word has sound 0.
    sounds: Array  # By sound and code point: the sound after that character.
    suffixes: Ints  # By way of coining, sound and suffix: the string that spells the suffix.


@dataclass(frozen=True, eq=False)
class RootLexicon:
    automaton: Automaton
    roots: Array  # int16.
    groups: Ints  # Inflectional groups. Group 0 pads a reading, and has no tags.
    group_tags: list[str]  # Per group: `+Verb+Pos`, `^DB+Noun+Inf1+A3sg+Pnon+Nom`.
    headwords: Headwords
