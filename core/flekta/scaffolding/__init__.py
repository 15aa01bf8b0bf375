"""Writing the package of a new language."""

from flekta.scaffolding.package import PluginDraft, make_plugin
from flekta.scaffolding.request import PluginRequest

__all__ = ["PluginDraft", "PluginRequest", "make_plugin"]
