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
_VERSION = "2"  # They choose with `builtin`, so their analyses change when its do.
WRAPPERS = (
    Backend(
        "zeyrek",
        _zeyrek,
        _HOOKS,
        version=_VERSION,
        summary="Zemberek's morphology in Python",
        requires=("zeyrek",),
        install="pip install zeyrek==0.1.3",
    ),
    Backend("flookup", _flookup, _HOOKS, _VERSION, summary="Any foma transducer", takes_model=True),
)
