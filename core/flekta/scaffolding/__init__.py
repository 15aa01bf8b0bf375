"""Writing the package of a new language."""

from flekta.scaffolding.package import Draft, make_plugin
from flekta.scaffolding.request import Request

__all__ = ["Draft", "Request", "make_plugin"]
