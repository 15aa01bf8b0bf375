"""The columns of a proposed lexeme: the small numbers by which the ranker weighs it.

Counts are magnitudes, as `tables.magnitude` gives them. The ranker's templates call each column by
its name in lower case. A clue is capped where greater values
would be too rare to learn a weight for.
"""

from flekta.arrays.ragged import Ints
from flekta.runtime.kernels import subroutine

# The form.
SHAPE = 0
SIZE = 1
FORM_SEEN = 2  # Its count in the treebank.
FORM_LISTED = 3  # Its count in the list of tagged forms.
FORM_FREQUENCY = 4  # In the frequency list; only where no known lemma explains the form.

# The edit.
EDIT = 5
CASING = 6
PREFIX = 7
CUT = 8
EDIT_COST = 9  # By the form's ending.
EDIT_DEPTH = 10  # The length of that ending, plus one.
STEMMED = 11  # 1 if it leads to the longest known stem, 2 to the next.
# Per source. 0: it lacks the form; 1: it has other lemmas; from 2: this one, the commonest first.
BY_TREEBANK = 12
BY_LIST = 13
BY_EVIDENCE = 14

# The lemma.
LEMMA_SEEN = 15
LEMMA_LISTED = 16
LEMMA_EVIDENT = 17
HOMES = 18  # 0: an unknown lemma; 1: known in another letter case; from 2: by how many sources.
KNOWN_LAG = 19  # How much costlier the edit is than the best that gives a known lemma.
# For a new lemma: how much of its end known lemmas have, and how many. `-něk` beats `-ňk`.
FINAL = 20
FINAL_COUNT = 21
# For a form that no known lemma explains: what the frequency list says of this lemma's paradigm.
LEMMA_FREQUENCY = 22
FREQUENCY_GAP = 23  # 0: the list lacks the lemma; else its frequency beside the form's.
FREQUENCY_LAG = 24  # 0: the same; else its frequency beside the commonest rival's.
SIBLINGS = 25  # How many of its likeliest other forms the list has,
MISSING = 26  # and how many it lacks.
SIBLING_LAG = 27  # Its siblings beside the best rival's.
OBJECTION = 28  # 0, or one of the values below.
TWIN = 29  # For a name: 1 if it is a known lemma in lower case too; 2 if a source has the form so.
# For a form that no known lemma explains: what its parts say, as a compound or a chain of suffixes.
BY_HEAD = 30  # The length of the longest known form that it ends with; 8 more if that has the edit.
HEAD = 31  # The length of the longest known lemma that this lemma ends with,
HEAD_COUNT = 32  # its count,
HEAD_LAG = 33  # and how much later it starts than any rival's.
FIRST_PART = 34  # Whether a known word stands before the earliest head.
CHAIN = 35  # 1: the lemma is a known form of another; from 2: it is that other, the likeliest last.

# Not for the ranker: the lemma's run in its table, or -1, and the low bits of its key.
LEMMA_RUN = 36
LEMMA_KEY = 37
LEMMA_WIDTH = 38

# The class.
CLASS = 38
UPOS = 39
CLASS_COST = 40
CLASS_DEPTH = 41
SEEN = 42  # The count of this form with this lexeme, in the treebank
LISTED = 43  # and in the list.
CLASS_SEEN = 44  # The count of the lexeme with any form.
CLASS_LISTED = 45
SEEN_LAG = 46  # 0: the treebank lacks this lexeme; from 1: its count beside the form's commonest.
LISTED_LAG = 47  # The same, in the list.

# Not for the ranker: whether to keep the lexeme for context to judge, however unlikely it seems.
IS_ATTESTED = 48
WIDTH = 49

# Every name in capitals so far is a column, or a width.
COLUMNS = {
    name.lower(): column
    for name, column in dict(globals()).items()
    if name.isupper() and not name.endswith("WIDTH")
}

# Values of `HOMES` and `KNOWN_LAG`.
KNOWN = 2
NO_LAG = 5

# Values of `OBJECTION`.
UNSUPPORTED = 1  # No list has the lemma, but the ending is sure, as in `Gilmourových`.
INVENTED = 2  # No list has the lemma, and the ending is not sure: `Toowoombo` for `Toowoomba`.
NEEDLESS = 3  # The lemma is unknown, and a known one fits: `pesticida` beside `pesticid`.
CONTRADICTED = 4  # The lemma is an unknown common word, and the tagged list has the form.
UNLISTED = 5  # The lemma is known, but the tagged list has the form with others only.
FAR_FETCHED = 6  # Only its first letters lead to the known lemma: `podat` for `Podyjí`.
EXPANDED = 7  # The form looks like an abbreviation, and the lemma differs: `plný` for `PLN`.


@subroutine
def clue_of(rows: Ints, row: int, column: int) -> int:
    """As 64 bits. A subroutine that was passed 32 would be compiled a second time."""
    widened: int = rows[row, column] + 0
    return widened


@subroutine
def is_entered(lemmas: Ints, lemma: int) -> bool:
    """Whether a source has the form with this lemma."""
    opinion = max(lemmas[lemma, BY_TREEBANK], lemmas[lemma, BY_LIST])
    return bool(max(opinion, lemmas[lemma, BY_EVIDENCE]) >= 2)


@subroutine
def halved(number: int) -> int:
    return (number + 1) >> 1


@subroutine
def as_int32(number: int) -> int:
    """The low 32 bits, as an int32 array holds them."""
    return ((number + 0x8000_0000) & 0xFFFF_FFFF) - 0x8000_0000
