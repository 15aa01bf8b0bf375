"""What a query asks for: a row of words in any inflection, and of tags."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from flekta.analysis.analyser import Analyser
from flekta.arrays.ragged import Array, Flags
from flekta.errors import FlektaError
from flekta.formats.excerpt import Excerpt
from flekta.phrases.features import meaning_of, meanings
from flekta.phrases.reuse import has_layer
from flekta.phrases.sieve import sieve_pattern
from flekta.phrases.words import per_token
from flekta.text.analyses import UPOS_TAGS
from flekta.text.conventions import Orthography
from flekta.text.documents import Depth, Documents
from flekta.text.spelling import normalise, strip_diacritics
from flekta.text.tokens import Token


@dataclass(frozen=True)
class _Strings:
    """Tells which strings of a layer are wanted. Being a value, it serves as the cache's key."""

    wanted: frozenset[str]
    orthography: Orthography
    ignores_diacritics: bool = False

    def __call__(self, strings: list[str]) -> Flags:
        folded = map(self.orthography.fold, strings)
        if self.ignores_diacritics:
            folded = map(strip_diacritics, folded)
        return np.fromiter(map(self.wanted.__contains__, folded), np.bool_, len(strings))


@dataclass(frozen=True)
class _Step:
    """One word of a query. A token matches if any of some layers has a wanted string."""

    layers: Mapping[str, _Strings]
    # These count only in a text without diacritics, where `dan` may be `daň`.
    bare_layers: Mapping[str, _Strings] = field(default_factory=dict)
    meaning: int = 0  # Bits that a token must have: `nejvyšší` does not find `vysoký`.

    @property
    def strings(self) -> set[str]:
        tests = (*self.layers.values(), *self.bare_layers.values())
        return {string for test in tests for string in test.wanted}

    def matches(self, documents: Documents, tokens: Array) -> Flags:
        found = _any_layer(self.layers, documents, tokens)
        doubtful = np.flatnonzero(_any_layer(self.bare_layers, documents, tokens) & ~found)
        owners = documents.token_offsets.searchsorted(tokens[doubtful], "right") - 1
        distinct, places = np.unique(owners, return_inverse=True)
        texts = (documents.texts[owner] for owner in distinct.tolist())
        are_bare = np.array([strip_diacritics(text) == text for text in texts], np.bool_)
        found[doubtful] = are_bare[places]
        if self.meaning:
            found &= per_token(documents, "feats", meanings, tokens) & self.meaning == self.meaning
        return found


def _any_layer(layers: Mapping[str, _Strings], documents: Documents, tokens: Array) -> Flags:
    found = np.zeros(len(tokens), np.bool_)
    for name, test in layers.items():
        found |= per_token(documents, name, test, tokens)
    return found


class Query:
    def __init__(self, text: str, analyser: Analyser) -> None:
        tokens = list(analyser.analyze([text], Depth.ANALYSES, candidates=True)[0])
        if not tokens:
            raise FlektaError("The query is empty. Give a word, or several in quotes.")
        self._steps = [_step_of(token, analyser, len(tokens) == 1) for token in tokens]
        self._tags = [token.form for token in tokens if token.form in UPOS_TAGS]
        self.analyser = analyser
        needs_tags = self._tags or any(step.meaning for step in self._steps)
        self.depth = Depth.ANALYSES if needs_tags else Depth.LEMMAS

    def __len__(self) -> int:
        return len(self._steps)

    def excerpt(self, jobs: int | None) -> Excerpt:
        """What the query needs of stored analyses: the sentences with its longest word."""
        layers = ("lemma",) if self.depth is Depth.LEMMAS else ("lemma", "upos", "feats")
        words = [step.strings for step in self._steps if "upos" not in step.layers]
        longest = max(words, key=lambda strings: min(map(len, strings)), default=None)
        fold = self.analyser.language.orthography.fold
        pattern = sieve_pattern(longest, fold) if longest else None
        return Excerpt(self.analyser.identity, layers, pattern, jobs)

    def starts(self, documents: Documents) -> Array:
        """The first token of each match. A match lies within one sentence."""
        if self._tags and not self.analyser.gives_tags:
            self._check_file_has_tags(documents)
        starts = np.flatnonzero(self._steps[0].matches(documents, np.arange(len(documents.starts))))
        sentences = documents.sentence_offsets
        sentence_ends = sentences[sentences.searchsorted(starts, "right")]
        starts = starts[starts + len(self) <= sentence_ends]
        for place, step in enumerate(self._steps[1:], 1):
            starts = starts[step.matches(documents, starts + place)]
        return starts

    def _check_file_has_tags(self, documents: Documents) -> None:
        if len(documents.forms) and not has_layer(documents, "upos"):
            raise FlektaError(
                f"The query has the tag {self._tags[0]}, and the back end "
                f"'{self.analyser.backend.name}' gives none. Leave it out, or choose another with "
                "--backend."
            )


def _step_of(token: Token, analyser: Analyser, is_alone: bool) -> _Step:
    orthography = analyser.language.orthography
    fold = orthography.fold

    def one_of(*strings: str, ignores_diacritics: bool = False) -> _Strings:
        return _Strings(frozenset(strings), orthography, ignores_diacritics)

    if token.form in UPOS_TAGS:
        return _Step({"upos": one_of(fold(token.form))})
    word = fold(normalise(token.form))
    bare = strip_diacritics(word)
    # With capitals, `DANÍ` might pass for a name.
    readings = [token.analysis, *token.candidates]
    for in_lower_case in analyser.analyze([word], Depth.ANALYSES, candidates=True)[0]:
        readings += in_lower_case.candidates
    known = [own for own in readings if own.source != "guesser"]
    tags_as_headword = {own.upos for own in known if own.lemma == word and own.source == "lexicon"}
    may_lack_diacritics = word == bare
    if tags_as_headword and (is_alone or not may_lack_diacritics):
        # A headword means itself: `byt` is not `být`, and `stav` is not a form of `stavit`.
        # But `dan` may be typed for another noun, `daň`.
        alike = (own.lemma for own in known if own.upos in tags_as_headword)
        lemmas = {word, *(fold(lemma) for lemma in alike if strip_diacritics(lemma) == word)}
        layers = {"lemma": one_of(*lemmas)}
    else:
        lemmas = {word, fold(token.lemma), *(fold(own.lemma) for own in known)}
        # A word that has to be guessed at may get another lemma in a text than by itself.
        layers = {"lemma": one_of(*lemmas), "spelling": one_of(word)}
        if may_lack_diacritics:
            layers["lemma"] = one_of(*map(strip_diacritics, lemmas), ignores_diacritics=True)
    bare_lemmas = list(map(strip_diacritics, lemmas))
    bare_layers = {"lemma": one_of(*bare_lemmas), "spelling": one_of(bare, *bare_lemmas)}
    meaning = meaning_of(token.analysis.feats) if token.upos == "ADJ" else 0
    return _Step(layers, bare_layers, 0 if tags_as_headword else meaning)
