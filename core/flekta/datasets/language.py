"""Telling the language of documents, and noticing that it is not the one they are read as."""

from __future__ import annotations

import logging
import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

from flekta.text.batch import Batch
from flekta.text.conventions import FileHabits

# Czech typed without diacritics passes for Slovak in one of forty passages of this length.
_PASSAGE_CHARACTERS = 300
_MOST_PASSAGES = 20
_FEWEST_WORDS = 10  # Different ones. `Padl gól 1`, `Padl gól 2` and so on would pass for Hungarian.
_NO_LANGUAGE = "zxx"  # What py3langid calls code, numbers and the like.

_SAMPLED_PASSAGES = 300
_MOST_CHARACTERS_READ = 20_000_000
# At 0.5, one in ten Czech sentences without diacritics passes for Slovak; at 0.7, one in fifty.
# `python -m benchmarks.tuning.detection DATA` prints such shares.
_SURE = 0.7
# With fewer sure passages than this share, they may be the odd ones out.
_LEAST_SURE_SHARE = 0.2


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
    if not language.code:  # It is yet to be detected.
        yield from batches
        return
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


def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    # Its model takes 100 MB, so it is not kept.
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def _other_language(passages: Sequence[str], expected: str) -> str | None:
    if not passages:
        return None
    import chardet

    # chardet is loaded anyway, and py3langid takes half a second. But chardet goes by diacritics,
    # so it is believed only when it agrees.
    sample = " ".join(passages).encode(errors="replace")
    if chardet.detect(sample, include_encodings=["ascii", "utf-8"])["language"] == expected:
        return None
    identifier = _identifier()
    found = Counter(identifier.classify(passage)[0] for passage in passages)
    ((commonest, count),) = found.most_common(1)
    if expected not in identifier.nb_classes or commonest in (expected, _NO_LANGUAGE):
        return None
    return commonest if count > 0.75 * len(passages) else None


class Detection(NamedTuple):
    shares: dict[str, float]  # By code, the greatest first. Empty if the guess is unsure.
    likeliest: list[str]  # What an unsure guess hesitates between, if anything.


def detect_languages(batches: Iterable[Batch]) -> Detection:
    """Documents are judged one by one, since a corpus may mix languages."""
    passages = _sample(batches)
    identifier = _identifier()
    guesses = [identifier.classify(passage) for passage in passages]
    sure = Counter(code for code, chance in guesses if chance >= _SURE and code != _NO_LANGUAGE)
    if sure and sure.total() >= _LEAST_SURE_SHARE * len(passages):
        return Detection({code: count / sure.total() for code, count in sure.most_common()}, [])
    # Texts of a word or two may still tell when they are taken together.
    ranked = identifier.rank(" ".join(passages))[:2]
    chances = {code: chance for code, chance in ranked if code != _NO_LANGUAGE}
    shares = {code: 1.0 for code, chance in chances.items() if chance >= _SURE}
    return Detection(shares, list(chances) if sum(chances.values()) >= _SURE else [])


def _sample(batches: Iterable[Batch]) -> list[str]:
    """Different passages from all over the texts, or from the start of a huge corpus."""
    passages: dict[str, None] = {}
    characters = 0
    for batch in batches:
        for text in batch.texts:
            starts = range(0, min(len(text), _MOST_CHARACTERS_READ), _PASSAGE_CHARACTERS)
            passages.update((text[start : start + _PASSAGE_CHARACTERS], None) for start in starts)
            characters += len(text)
        if characters >= _MOST_CHARACTERS_READ:
            break
    return random.Random(0).sample(list(passages), min(len(passages), _SAMPLED_PASSAGES))
