"""zeyrek, mended so that its results depend neither on earlier words nor on hash seeds."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Sequence
from typing import Any

from flekta.plugin import Analysis, Steps, Workers
from flekta_turkish.wrappers.notation import analysis_of, grouped
from flekta_turkish.wrappers.wrapper import Wrapper

_RENAMED = {"Adv": ("Adverb",), "Abbrv": ("Prop",), "Unable": ("Able", "Verb", "Neg")}


def load() -> Steps:
    workers = Workers(Zeyrek, (), worthwhile=3000)
    return Steps([Wrapper(lambda words: workers.map("look_up", words, [1] * len(words)))])


class _Ordered(set[Any]):
    """A root's changes must apply in order: `ret` is voiced, then doubled to `redd`."""

    def __iter__(self) -> Iterator[Any]:
        return iter(sorted(super().__iter__(), key=lambda attribute: attribute.value))


class Zeyrek:
    def __init__(self) -> None:
        import zeyrek
        from zeyrek import attributes, morphotactics, rulebasedanalyzer
        from zeyrek.lexicon import RootLexicon

        logging.getLogger("zeyrek").setLevel(logging.ERROR)  # It logs each parse as a warning.
        # zeyrek edits the sets that this function has cached, and those of the lexicon.
        uncached = attributes.calculate_phonetic_attributes.__wrapped__
        morphotactics.calculate_phonetic_attributes = uncached
        rulebasedanalyzer.calculate_phonetic_attributes = uncached
        lexicon = RootLexicon.default_text_dictionaries()
        for item in lexicon.items:
            item.attributes = _Ordered(item.attributes)
        self._analyser = zeyrek.MorphAnalyzer(lexicon)
        self._search = self._analyser.analyzer.search
        self._analyser.analyzer.search = self._search_on_copies

    def look_up(self, words: Sequence[str]) -> list[list[Analysis]]:
        # The public `analyze` would tokenise again, with data that NLTK has to download.
        return [list(map(_analysis, self._analyser._parse(word))) for word in words]

    def _search_on_copies(self, paths: list[Any]) -> list[Any]:
        for path in paths:
            path.phonetic_attributes = set(path.phonetic_attributes)
        # One at a time, because zeyrek's pruning of over thirty paths raises an error.
        return [found for path in paths for found in self._search([path])]


def _analysis(parse: Any) -> Analysis:
    # `zeytinyağları` is parsed with a made-up root, which refers to the real `zeytinyağı`.
    item = getattr(parse.dict_item, "reference_item", parse.dict_item)
    tags = [morpheme.id_ for morpheme, _ in parse.morphemes]
    if item.secondary_pos.value:
        tags.insert(1, item.secondary_pos.value)
    renamed = (new for tag in tags for new in _RENAMED.get(tag, (tag,)))
    return analysis_of(item.normalized_lemma, grouped(renamed))
