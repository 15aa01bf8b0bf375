"""Finding plugins by entry point, and what they declare."""

from __future__ import annotations

import difflib
import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Generic, TypeVar

import pluggy

from flekta.analysis.declarations import API_VERSION, Backend, Language, View
from flekta.errors import FlektaError
from flekta.hookspecs import AnalyserHooks, DeclarationHooks

T = TypeVar("T")

_log = logging.getLogger("flekta")
_CODE = re.compile(r"[a-z]{2,3}([-_][a-z0-9]{2,8})*")
_API = re.compile(rb"^FLEKTA_API *= *(\d+)", re.MULTILINE)


def checked_manager(plugins: Iterable[object]) -> pluggy.PluginManager:
    """A manager of these plugins. Pluggy alone would pass over a misspelt hook in silence."""
    manager = pluggy.PluginManager("flekta")
    manager.add_hookspecs(AnalyserHooks)
    manager.add_hookspecs(DeclarationHooks)
    hooks = list(vars(manager.hook))
    for plugin in plugins:
        try:
            manager.register(plugin)
        except pluggy.PluginValidationError as error:
            raise FlektaError(f"{plugin!r} does not fit the hooks: {error}") from error
        for name in sorted(vars(manager.hook).keys() - hooks):
            (closest,) = difflib.get_close_matches(name, hooks, 1, 0)
            raise FlektaError(f"There is no hook '{name}' ({plugin!r}). Did you mean '{closest}'?")
    return manager


def checked_code(code: str) -> str:
    """`hu` or `pt-br`."""
    if not _CODE.fullmatch(wanted := code.strip().lower()):
        raise FlektaError(f"{code!r} is not an ISO 639 code, such as hu, hsb or pt-br.")
    return wanted


@dataclass(frozen=True)
class Offer(Generic[T]):
    """A declaration, and the name of the distribution that made it."""

    item: T
    distribution: str


class Registry:
    """The installed plugins. A broken one is reported once and left out."""

    def __init__(self, points: Iterable[EntryPoint]) -> None:
        self.broken: dict[str, str] = {}
        self._plugins: dict[EntryPoint, pluggy.PluginManager] = {}
        for point in sorted(points, key=lambda point: (point.name, point.value)):
            try:
                self._plugins[point] = _load(point)
            except (Exception, SystemExit) as error:
                self._report(point, error)
        self.languages: Sequence[Offer[Language]] = self._ask("languages", Language)

    @property
    def distributions(self) -> set[str]:
        return set(map(_distribution, self._plugins))

    def language(self, code: str, plugin_needed: bool = True) -> Language:
        """Without a plugin, a language gets plain settings and no default back end."""
        wanted = code.strip().lower()
        offers = [offer for offer in self.languages if offer.item.code == wanted]
        if offers:
            return _only(offers, f"the language '{wanted}'").item
        installed = ", ".join(sorted(offer.item.code for offer in self.languages)) or "none"
        missing = f"No plugin provides '{code}'. Installed: {installed}."
        for language in (offer.item for offer in self.languages):
            if wanted in (language.name.lower(), *language.mistaken_codes):
                raise FlektaError(f"{missing} Did you mean '{language.code}' ({language.name})?")
        if not _CODE.fullmatch(wanted):
            raise FlektaError(f"{missing} Name a language by its ISO 639 code.")
        if plugin_needed:
            raise FlektaError(
                f"{missing} To go without one, name a back end, such as --backend prefix. "
                f"To make one: flekta language new {wanted} --treebank FILE -o DIR"
            )
        return Language(wanted, wanted, default_backend="")

    def backends(self, language: Language) -> Sequence[Offer[Backend]]:
        return self._ask("backends", Backend, language=language)

    def backend(self, language: Language, name: str) -> Offer[Backend]:
        offered = self.backends(language)
        if offers := [offer for offer in offered if offer.item.name == name]:
            return _only(offers, f"the back end '{name}' for '{language.code}'")
        names = ", ".join(sorted(offer.item.name for offer in offered))
        raise FlektaError(f"There is no back end '{name}' for '{language.code}'. Offered: {names}.")

    def views(self) -> Mapping[str, View]:
        offers = self._ask("views", View)
        return {
            name: _only([o for o in offers if o.item.name == name], f"the view '{name}'").item
            for name in sorted({offer.item.name for offer in offers})
        }

    def _ask(self, hook: str, kind: type[T], **arguments: Any) -> list[Offer[T]]:
        offers = []
        for point, manager in list(self._plugins.items()):
            try:
                items = [i for answer in getattr(manager.hook, hook)(**arguments) for i in answer]
                if not all(isinstance(item, kind) for item in items):
                    raise FlektaError(f"Its hook '{hook}' must give a list of {kind.__name__}.")
            except Exception as error:
                self._report(point, error)
            else:
                offers += [Offer(item, _distribution(point)) for item in items]
        return offers

    def _report(self, point: EntryPoint, error: BaseException) -> None:
        self._plugins.pop(point, None)
        reason = str(error) if isinstance(error, FlektaError) else repr(error)
        self.broken[point.name] = reason
        _log.warning("Left out the plugin '%s' of %s: %s", point.name, _distribution(point), reason)


@cache
def registry() -> Registry:
    return Registry(entry_points(group="flekta"))


def _load(point: EntryPoint) -> pluggy.PluginManager:
    try:
        plugin = point.load()
    except Exception:
        # A plugin of another version may well fail before it gets to say so.
        spec = find_spec(point.module)
        if spec and spec.origin and (stated := _API.search(Path(spec.origin).read_bytes())):
            _check_version(int(stated[1]))
        raise
    _check_version(getattr(plugin, "FLEKTA_API", API_VERSION))
    return checked_manager([plugin])


def _check_version(version: object) -> None:
    if version != API_VERSION:
        raise FlektaError(
            f"It is written for version {version} of the plugin API, and this flekta has version "
            f"{API_VERSION}. Upgrade the older of the two."
        )


def _distribution(point: EntryPoint) -> str:
    return _name_of(point.dist) if point.dist else point.name


@cache
def _name_of(distribution: Any) -> str:
    return str(distribution.name)


def _only(offers: Sequence[Offer[T]], what: str) -> Offer[T]:
    if len(offers) > 1:
        names = " and ".join(offer.distribution for offer in offers)
        raise FlektaError(f"{names} each declare {what}. Uninstall all but one.")
    return offers[0]
