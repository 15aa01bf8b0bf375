"""Which columns of a table hold the text, the label and the id.

Options win, then the columns that a model remembers, then the usual names unless the contents
contradict them. Otherwise the contents decide. Two equally good candidates are a refusal.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any, TypeAlias

from flekta.datasets.cells import CLAUSES, PROSE, CellShape, Profile
from flekta.datasets.options import ReadRequest
from flekta.errors import FlektaError, listed
from flekta.text.batch import column_key
from flekta.text.conventions import FileHabits

Table: TypeAlias = Mapping[str, Sequence[Any]]

# Each language adds its own names. A name in an earlier group wins over one in a later group.
_TEXT = (
    *("content", "body", "article", "document", "message", "review", "comment", "tweet"),
    *("texts", "sentence", "full text"),
)
_LABEL = ("category", "categories", "class", "topic", "topics", "target", "sentiment", "genre")
_NOT_TEXT = ("title", "headline", "subject", "name", "author")
_ID = ("id", "doc id", "document id", "index id", "uid", "uuid", "identifier")
_LONGEST_USUAL = 30

# A column with so many times the prose of any other is the text, and the other its title or note.
_CLEAR_LEAD = 2.5
_ADDED = re.compile("(?:predicted)*(label|confidence|top|explanation|error)")
_ADDED_BY_AUDIT = ("suggested_label", "reason", "words")


@dataclass(frozen=True)
class UsualNames:
    """The keys of the usual names of columns, in groups that are in order of preference."""

    texts: tuple[frozenset[str], ...]
    labels: tuple[frozenset[str], ...]
    ids: tuple[str, ...]

    def is_text(self, name: str) -> bool:
        return len(name) < _LONGEST_USUAL and any(_key(name) in group for group in self.texts)

    def is_label(self, name: str) -> bool:
        return len(name) < _LONGEST_USUAL and any(_key(name) in group for group in self.labels)

    def is_usual(self, name: str) -> bool:
        if len(name) >= _LONGEST_USUAL:
            return False
        return self.is_text(name) or self.is_label(name) or _key(name) in self.ids


@cache
def usual_names(habits: FileHabits) -> UsualNames:
    def groups(*names: Iterable[str]) -> tuple[frozenset[str], ...]:
        return tuple(frozenset(map(column_key, group)) for group in names)

    return UsualNames(
        groups(["text"], [*habits.text_columns, *_TEXT], ["description"]),
        groups(["label"], ["labels"], [*habits.label_columns, *_LABEL], ["tag", "tags"]),
        tuple(map(column_key, (*_ID, *habits.id_columns))),
    )


@lru_cache(maxsize=1024)
def _key(name: str) -> str:
    """The second column called `text` goes by `text (2)`, and is as good as the first."""
    return column_key(re.sub(r" \(\d+\)$", "", name))


def words_of(name: str) -> list[str]:
    """`Text recenze`, `review_text` and `reviewText` each hold a usual name."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))


def added_columns(columns: Collection[str]) -> list[str]:
    """The columns that `classify` or `audit` added to this table. Usually none."""
    kinds = {name: match[1] for name in columns if (match := _ADDED.fullmatch(_key(name)))}
    added: list[str] = []
    for name, following in pairwise([*columns, ""]):
        opens = kinds.get(name) == "label" and kinds.get(following) == "confidence"
        is_marked = name in kinds and _key(name).startswith("predicted")
        if opens or is_marked or (added and kinds.get(name, "label") != "label"):
            added.append(name)
    if "suggested_label" in columns:
        added += [name for name in _ADDED_BY_AUDIT if name in columns]
    return added


def may_hold_labels(columns: Table) -> bool:
    """Whether a column `label` beside these could be taken in place of the user's own labels."""
    return any(Profile(cells).may_be_labels for cells in columns.values())


@dataclass(frozen=True)
class Roles:
    texts: tuple[str, ...]
    label: str | None
    id: str | None
    is_label_guessed: bool = False  # Only its contents speak for it.
    is_label_predicted: bool = False  # `classify` wrote it, though people may have corrected it.


class ColumnChooser:
    """Chooses the columns of one file, from some or all of its rows."""

    def __init__(self, sample: Table, request: ReadRequest, file: str) -> None:
        self._request, self._options, self._file = request, request.options, file
        self._usual = usual_names(request.habits)
        self._profiles = {name: Profile(cells) for name, cells in sample.items()}
        self._added = added_columns(sample)

    def has_named_labels(self) -> bool:
        """Whether a name settles the label column, so that more rows would change nothing."""
        if self._options.label_column:
            return bool(self._matching(self._options.label_column))
        named = [name for name in self._profiles if self._usual.is_label(name)]
        if len(named) != 1 or self._request.model_label not in ("", named[0]):
            return False
        return self._profiles[named[0]].is_categories

    def roles(self, first_columns: Collection[str]) -> Roles:
        """`first_columns` are the first record's. The text's field is among them if it can be."""
        texts = self._texts(first_columns)
        free = [name for name in self._profiles if name not in texts]
        id_ = self._id(free)
        if label := self._named_label(free):
            return Roles(texts, label, id_, is_label_predicted=label in self._added)
        label = self._guessed_label([name for name in free if name not in (id_, *self._added)])
        return Roles(texts, label, id_, is_label_guessed=label is not None)

    def _texts(self, first_columns: Collection[str]) -> tuple[str, ...]:
        if asked := self._options.text_columns:
            return tuple(self._required(name, "--text-column") for name in asked)
        remembered = self._request.model_columns
        if len(remembered) > 1:
            why = ", which the model was trained on"
            return tuple(self._required(name, "--text-column", why) for name in remembered)
        taken = [*self._added]
        for name in filter(None, (self._options.label_column, self._options.id_column)):
            taken += self._matching(name)
        free = [name for name in self._profiles if name not in taken]
        found = self._named_text([name for name in free if name in first_columns], free)
        if found := found or self._named_text(free, free) or self._guessed_text(free):
            return (found,)
        raise FlektaError(
            f"{self._file} has no column of prose. Its columns: {listed(self._profiles, 20)}. "
            "Name one with --text-column."
        )

    def _named_text(self, columns: Sequence[str], rivals: Sequence[str]) -> str | None:
        for remembered in self._request.model_columns:
            # A number is only a place, and another file may have its columns in another order.
            for name in (name for name in columns if _key(name) == _key(remembered)):
                if not name.isdecimal() or name in self._richest(rivals):
                    return name
        for group in self._usual.texts:
            named = [name for name in columns if _key(name) in group]
            if named := [name for name in named if not self._is_no_text(name, rivals)]:
                return self._only(self._richest(named) or named, "the text", "--text-column")
        return None

    def _guessed_text(self, columns: Sequence[str]) -> str | None:
        def is_labels(name: str) -> bool:
            profile = self._profiles[name]
            if self._usual.is_label(name):
                return not profile.is_mostly(*CLAUSES)
            return len(columns) > 1 and profile.is_categories and not profile.is_mostly(*PROSE)

        richest = self._richest([name for name in columns if not is_labels(name)])
        hinted = [name for name in richest if any(map(self._usual.is_text, words_of(name)))]
        likelier = [name for name in richest if _key(name) not in _NOT_TEXT]
        return self._only(hinted or likelier or richest, "the text", "--text-column")

    def _richest(self, columns: Sequence[str]) -> list[str]:
        """Those with about as much prose as any of them has."""
        prose = {name: self._profiles[name].prose for name in columns}
        most = max(prose.values(), default=0)
        return [name for name in columns if prose[name] * _CLEAR_LEAD > most]

    def _is_no_text(self, name: str, columns: Sequence[str]) -> bool:
        """Whether a column's contents contradict its usual name."""
        own = self._profiles[name]
        others = [self._profiles[other] for other in columns if not self._usual.is_label(other)]
        rivals = [other for other in others if other is not own and other.is_mostly(*PROSE)]
        if own.is_mostly(CellShape.ADDRESS):
            return bool(rivals) or _key(name) != "text"
        if not own.is_mostly(*PROSE) or (own.is_categories and not own.is_mostly(*CLAUSES)):
            return any(rival.prose > _CLEAR_LEAD * own.prose for rival in rivals)
        # A comment on every tenth row is a note beside the text.
        return _key(name) != "text" and any(rival.filled > 2 * own.filled for rival in rivals)

    def _named_label(self, columns: Sequence[str]) -> str | None:
        if asked := self._options.label_column:
            # Beside the corpus may stand a file of unlabelled texts, or one that `classify` wrote.
            may_lack = self._request.several_inputs and self._request.labelled
            may_lack = may_lack and (self._request.keep_unlabelled or bool(self._added))
            if self._matching(asked) or not may_lack:
                return self._required(asked, "--label-column")
            if not self._added:
                return None
        own = [name for name in columns if name not in self._added]
        remembered = self._request.model_label
        groups = [] if not remembered or remembered.isdecimal() else [{_key(remembered)}]
        empty = None
        for group in (*groups, *self._usual.labels):
            named = [name for name in own if _key(name) in group and not self._is_no_label(name)]
            if filled := [name for name in named if self._profiles[name].filled]:
                if not self._request.labelled:
                    return filled[0]
                return self._only(filled, "the labels", "--label-column")
            empty = empty or next(iter(named), None)
        corrected = [name for name in self._added if name in columns and _key(name) == "label"]
        return empty or next(iter(corrected), None)

    def _is_no_label(self, name: str) -> bool:
        """Whether a column's contents contradict its usual name. `konu` is also a subject line."""
        if _key(name) in ("label", "labels", _key(self._request.model_label)):
            return False
        own, too_few = self._profiles[name], 4
        is_unique = own.filled >= too_few and len(own.counts) > 0.9 * own.filled
        return own.is_mostly(CellShape.ADDRESS) or (is_unique and self._is_subject_line(own))

    @staticmethod
    def _is_subject_line(profile: Profile) -> bool:
        # Several labels in a cell are as varied as subjects, but have marks between them.
        joined = sum(bool(re.search("[,;|]", value)) for value in profile.counts)
        return profile.is_mostly(*PROSE) and 2 * joined < len(profile.counts)

    def _guessed_label(self, columns: Sequence[str]) -> str | None:
        request = self._request
        if request.labels_optional or request.folder_label or self._options.label_column:
            return None
        candidates = [name for name in columns if self._profiles[name].is_categories]
        candidates = [name for name in candidates if not self._profiles[name].is_counts]
        if request.labelled and request.model_label in candidates:
            return request.model_label
        varied = [name for name in candidates if len(self._profiles[name].counts) > 1]
        hinted = [name for name in candidates if any(map(self._usual.is_label, words_of(name)))]
        if request.labelled:
            # One label throughout may be a file of one class, if there are others beside it.
            constant = candidates if request.several_inputs or request.model_columns else []
            return self._only(hinted or varied or constant, "the labels", "--label-column")
        # Only the first rows are known, and in a sorted file any constant column may be the label.
        return varied[0] if len(candidates) == len(varied) == 1 else None

    def _id(self, columns: Sequence[str]) -> str | None:
        if self._options.id_column:
            return self._required(self._options.id_column, "--id-column")
        for key in self._usual.ids:
            if named := [name for name in columns if _key(name) == key]:
                return self._only(named, "the ids", "--id-column")
        return None

    def _matching(self, name: str) -> list[str]:
        """By its exact name, else by its name in any spelling, else by its number."""
        columns = list(self._profiles)
        if name in columns:
            return [name]
        if alike := [column for column in columns if _key(column) == _key(name)]:
            return alike
        return columns[int(name) - 1 : int(name)] if re.fullmatch("[1-9][0-9]{0,4}", name) else []

    def _required(self, name: str, option: str, why: str = "") -> str:
        if found := self._only(self._matching(name), repr(name), option):
            return found
        raise FlektaError(
            f"{self._file} has no column {name!r}{why}. "
            f"Its columns: {listed(self._profiles, 20)}. Name one with {option}."
        )

    def _only(self, candidates: Sequence[str], role: str, option: str) -> str | None:
        if len(candidates) < 2:
            return next(iter(candidates), None)
        shown = [
            f"{name[:40]!r} (with {listed(self._profiles[name].counts, 2)})"
            for name in candidates[:5]
        ]
        raise FlektaError(
            f"In {self._file}, {role} could be the column {' or '.join(shown)}. "
            f"Choose with {option}."
        )
