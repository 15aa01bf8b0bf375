"""Noticing that documents are not in the language that they are read as."""

from __future__ import annotations

import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Protocol

from flekta.text.batch import Batch
from flekta.text.conventions import FileHabits

# Czech typed without diacritics passes for Slovak in one of forty passages of this length.
_PASSAGE_CHARACTERS = 300
_MOST_PASSAGES = 20
_FEWEST_WORDS = 10  # Different ones. `Padl gól 1`, `Padl gól 2` and so on would pass for Hungarian.


class ReaderLanguage(Protocol):
    """What the reader needs of a `Language`."""

    @property
    def code(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def files(self) -> FileHabits: ...


def warn_of_other_language(
    batches: Iterator[Batch], language: ReaderLanguage, name: str
) -> Iterator[Batch]:
    """Passes the batches on. The first one is judged."""
    for batch in batches:
        passages = passages_of(batch.texts)
        is_one_message = batch.ends_burst and len(passages) < 3  # Its answer should not wait.
        if not is_one_message and (other := _other_language(passages, language.code)):
            logging.getLogger("flekta").warning(
                "The language of %s looks like %r, not %s (%s). Check --lang, or the model.",
                *(name, other, language.name, language.code),
            )
        yield batch
        break
    yield from batches


def passages_of(texts: Sequence[str]) -> list[str]:
    """A sample from all over the texts. Short ones are joined, and long ones cut."""
    most_texts = 10 * _MOST_PASSAGES
    passages = [""]
    for text in texts[:: len(texts) // most_texts + 1]:
        if len(passages[-1]) >= _PASSAGE_CHARACTERS:
            passages.append("")
        passages[-1] += " " + text[: 2 * _PASSAGE_CHARACTERS]
    passages = [passage for passage in passages if _words_in(passage) >= _FEWEST_WORDS]
    return passages[:: len(passages) // _MOST_PASSAGES + 1]


def _words_in(passage: str) -> int:
    return len(set(re.findall(r"[^\W\d_]{2,}", passage)))


def languages_of(passages: Sequence[str]) -> tuple[Counter[str], list[str]]:
    """How many passages are in each language, and all the codes that could have been given."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    # Its model takes 100 MB, so it is not kept.
    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    found = Counter(identifier.classify(passage)[0] for passage in passages)
    return found, list(identifier.nb_classes)


def _other_language(passages: Sequence[str], expected: str) -> str | None:
    if not passages:
        return None
    import chardet

    # chardet is loaded anyway, and py3langid takes half a second. But chardet goes by diacritics,
    # so it is believed only when it agrees.
    sample = " ".join(passages).encode(errors="replace")
    if chardet.detect(sample, include_encodings=["ascii", "utf-8"])["language"] == expected:
        return None
    found, known = languages_of(passages)
    ((commonest, count),) = found.most_common(1)
    no_language = "zxx"
    if expected not in known or commonest in (expected, no_language):
        return None
    return commonest if count > 0.75 * len(passages) else None
