"""`--features auto`: which views it draws on."""

from __future__ import annotations

from flekta.analysis.pipeline import Analyser
from flekta.categorisation.blending import fit
from flekta.categorisation.settings import Settings
from flekta.categorisation.views import AnyView, TermView, names_in, parse_views
from flekta.errors import FlektaError
from flekta.text.documents import Depth

__all__ = ["fit", "views_of"]

_UNBLENDED = ("lemma", "prefix5")


def views_of(settings: Settings, analyser: Analyser, characters: int = 0) -> tuple[AnyView, ...]:
    """The views to count for a corpus of so many characters."""
    standing_for = _candidates(analyser, characters) if settings.blends else _UNBLENDED
    asked = names_in(settings.features)
    names = [part for name in asked for part in (standing_for if name == "auto" else [name])]
    views = parse_views("+".join(names), analyser.language)
    for view in views:
        _check(view, analyser)
    return views


def _candidates(analyser: Analyser, characters: int) -> tuple[str, ...]:
    return ("lemma:bare", "prefix5:bare", "bigram:bare", "chars:bare", "style")


def _check(view: AnyView, analyser: Analyser) -> None:
    if isinstance(view, TermView) and view.needs_tags and not analyser.gives_tags:
        raise FlektaError(
            f"The view '{view.name}' needs tags, and the back end '{analyser.backend.name}' gives "
            "none. Choose another with --backend; see: flekta language list"
        )
    if view.depth is Depth.CHUNKS and analyser.analyze(["a"]).chunks is None:
        raise FlektaError(
            f"The view '{view.name}' needs chunks, and '{analyser.language.code}' has no chunk "
            "grammar. Leave the view out."
        )
