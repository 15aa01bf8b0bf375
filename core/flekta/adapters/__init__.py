"""The back ends that serve many languages. Each one's module is imported on use."""

from __future__ import annotations

from flekta.plugin import Backend, Language, Steps, hookimpl


def _simplemma(language: Language, model: str | None) -> Steps:
    from flekta.adapters.simplemma import Simplemma

    return Steps([Simplemma(language)])


@hookimpl
def backends(language: Language) -> list[Backend]:
    return [
        Backend(
            "prefix",
            lambda *_: Steps([]),  # The fallback that ends every back end is all of this one.
            ("lemmatise",),
            summary="The first five letters",
            gives_tags=False,
        ),
        Backend(
            "simplemma",
            _simplemma,
            ("morph_analyse",),
            summary="Dictionary lemmas without context",
            gives_tags=False,
        ),
    ]
