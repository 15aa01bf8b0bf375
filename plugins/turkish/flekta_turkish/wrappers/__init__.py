"""Outside morphological analysers as back ends. Each one's module is imported on use."""

from __future__ import annotations

from flekta.plugin import Backend, Language, Steps


def _zeyrek(language: Language, model: str | None) -> Steps:
    from flekta_turkish.wrappers.zeyrek import load

    return load()


def _flookup(language: Language, model: str | None) -> Steps:
    from flekta_turkish.wrappers.flookup import load

    return load(model)


_HOOKS = ("morph_analyse", "disambiguate")
WRAPPERS = (
    Backend(
        "zeyrek",
        _zeyrek,
        _HOOKS,
        summary="Zemberek's morphology in Python",
        requires=("zeyrek",),
        install="pip install zeyrek==0.1.3",
    ),
    Backend("flookup", _flookup, _HOOKS, summary="Any foma transducer", takes_model=True),
)
