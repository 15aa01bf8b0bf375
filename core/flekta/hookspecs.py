"""Every hook that a plugin can implement. An implementation may leave out arguments.

The five analyser hooks are called once per batch, possibly from several threads at a time. A back
end is an ordered list of objects that implement them; each object is asked in turn for what those
before it left open. `None`, as a whole result or as one item, leaves it open.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    from flekta.analysis.declarations import Backend, Language, View
    from flekta.analysis.readings import Choices, Readings
    from flekta.arrays.ragged import Column, Ints
    from flekta.text.analyses import Analysis, Candidates
    from flekta.text.documents import Chunks, Documents, Word

hookspec = pluggy.HookspecMarker("flekta")
hookimpl = pluggy.HookimplMarker("flekta")


class AnalyserHooks:
    @hookspec(firstresult=True)
    def tokenise(self, texts: Sequence[str]) -> Documents | None:
        """Tokens with offsets into the texts, and sentence breaks. See `Documents.from_spans`.

        A tool that tags in the same pass may return its analyses with the tokens.
        """

    @hookspec(firstresult=True)
    def morph_analyse(
        self, forms: Sequence[str]
    ) -> Sequence[Sequence[Analysis] | None] | Candidates | Readings | None:
        """Each normalised form's analyses without context, the likeliest first. They are cached."""

    @hookspec(firstresult=True)
    def disambiguate(
        self, tokens: Documents, candidates: Candidates, choices: Choices
    ) -> Ints | Column[Analysis | tuple[Word, ...] | None] | None:
        """Per token, a row of `candidates.analyses` (-1 leaves it open), or an analysis of its own.

        Token `t` has the candidates of form `tokens.forms.ids[t]`, perhaps none. If nobody
        chooses, the first wins. A multi-word token may get its analysed words instead.

        A plugin that gave `Readings` names `choices` in place of `candidates`, and answers with
        rows of `choices.lattice`. Nothing is then gathered for the batch.
        """

    @hookspec(firstresult=True)
    def lemmatise(self, tokens: Documents) -> Column[str | None] | Sequence[str | None] | None:
        """A lemma per token, in place of the chosen analysis's."""

    @hookspec(firstresult=True)
    def chunk(self, tokens: Documents) -> Chunks | None:
        """The noun, prepositional and verb groups of analysed tokens."""


class DeclarationHooks:
    @hookspec
    def languages(self) -> Sequence[Language] | None:
        """The languages that this plugin owns."""

    @hookspec
    def backends(self, language: Language) -> Sequence[Backend] | None:
        """The back ends that this plugin offers for a language, its own or anyone's."""

    @hookspec
    def views(self) -> Sequence[View] | None:
        """Further ways to turn documents into features."""
