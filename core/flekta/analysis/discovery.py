"""Finding plugins and installed languages, what they declare, and which of them wins."""

from __future__ import annotations

import difflib
import logging
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Generic, TypeVar

import pluggy

from flekta.analysis.declarations import API_VERSION, Backend, Language, View
from flekta.analysis.installed import InstalledLanguage, installed_folders
from flekta.analysis.known_languages import code_named, file_habits_of, name_of
from flekta.analysis.treebank_catalogue import catalogue, finished_plugins
from flekta.errors import FlektaError, listed
from flekta.hookspecs import AnalyserHooks, DeclarationHooks

T = TypeVar("T")

_log = logging.getLogger("flekta")
_CODE = re.compile(r"[a-z]{2,3}([-_][a-z0-9]{2,8})*")
_API = re.compile(rb"^FLEKTA_API *= *(\d+)", re.MULTILINE)
_STAND_IN = "simplemma"  # The back end of a language without a plugin.
_INSTALLED = "installed:"  # With its code, the distribution of an installed language.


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


class Precedence(IntEnum):
    """Of several that declare one language, the first here wins."""

    OWN_PLUGIN = auto()
    BUILT_IN = auto()
    INSTALLED = auto()


@dataclass(frozen=True)
class Provider:
    """Where declarations come from: an entry point, or the folder of an installed language."""

    name: str
    distribution: str  # What a stored model remembers it by.
    precedence: Precedence
    origin: EntryPoint | Path


@dataclass(frozen=True)
class Offer(Generic[T]):
    """A declaration, and who made it."""

    item: T
    provider: Provider

    @property
    def distribution(self) -> str:
        return self.provider.distribution


class Registry:
    """The plugins and the installed languages. A broken one is reported once and left out."""

    def __init__(self, points: Iterable[EntryPoint], folders: Iterable[Path] = ()) -> None:
        self.broken: dict[str, str] = {}
        self._plugins: dict[Provider, pluggy.PluginManager] = {}
        self._without_plugin: dict[str, Language] = {}
        self._advised: set[str] = set()
        ordered = sorted(points, key=lambda point: (point.name, point.value))
        for provider in [*map(_provider, ordered), *map(_provider, folders)]:
            try:
                self._plugins[provider] = _load(provider.origin)
            except (Exception, SystemExit) as error:
                self._report(provider, error)
        self.languages: Sequence[Offer[Language]] = self._ask("languages", Language)

    @property
    def distributions(self) -> set[str]:
        return {provider.distribution for provider in self._plugins}

    def language(
        self, code: str, plugin_needed: bool = True, among: Collection[str] | None = None
    ) -> Language:
        """Without a plugin, a language gets plain settings, and simplemma if that has it.

        `among` names the only distributions to ask, such as those that a model was trained with.
        """
        wanted = code.strip().lower()
        if offer := self.offer(wanted, among):
            return offer.item
        if wanted not in self._without_plugin:
            self._check_code(code)
            self._without_plugin[wanted] = self._plain_language(wanted)
        language = self._without_plugin[wanted]
        if plugin_needed:
            self._advise(language)
        return language

    def offer(self, code: str, among: Collection[str] | None = None) -> Offer[Language] | None:
        """The declaration of a language that wins, if there is any."""
        offers = [offer for offer in self.languages if offer.item.code == code]
        if among is not None:
            offers = [offer for offer in offers if offer.distribution in among]
        if not offers:
            return None
        first = min(offer.provider.precedence for offer in offers)
        winners = [offer for offer in offers if offer.provider.precedence == first]
        return _only(winners, f"the language '{code}'")

    def distributions_of(self, language: Language) -> list[str]:
        """The `among` that gives this very language again, whatever is installed meanwhile."""
        return [offer.distribution for offer in self.languages if offer.item == language]

    def _missing(self, code: str) -> str:
        codes = sorted({offer.item.code for offer in self.languages})
        return f"No plugin provides '{code}'. Installed: {', '.join(codes) or 'none'}."

    def _check_code(self, code: str) -> None:
        wanted, missing = code.strip().lower(), self._missing(code)
        for language in (offer.item for offer in self.languages):
            if wanted != language.code and wanted in _other_names(language):
                raise FlektaError(f"{missing} Did you mean '{language.code}' ({language.name})?")
        if _CODE.fullmatch(wanted):
            return
        if meant := code_named(wanted):
            raise FlektaError(f"{missing} Did you mean '{meant}' ({name_of(meant)})?")
        raise FlektaError(f"{missing} Name a language by its ISO 639 code.")

    def _plain_language(self, code: str) -> Language:
        language = Language(code, name_of(code), "", files=file_habits_of(code))
        try:
            self.backend(language, _STAND_IN).item.load(language, None)  # This reads no data.
        except FlektaError:
            return language
        return replace(language, default_backend=_STAND_IN)

    def _advise(self, language: Language) -> None:
        """Say once how to get a plugin. It is an error if nothing stands in for one."""
        code = language.code
        if code in catalogue() or code in finished_plugins():
            command = f"flekta language install {code}"
        else:
            command = f"flekta language new {code} --treebank FILE -o DIR"
        if not language.default_backend:
            raise FlektaError(
                f"{self._missing(code)} To go without one, name a back end, such as "
                f"--backend prefix. To make one: {command}"
            )
        if code not in self._advised:
            self._advised.add(code)
            message = "Using simplemma for %s, with no tags or context. For those: %s"
            _log.warning(message, language.name, command)

    def backends(self, language: Language) -> Sequence[Offer[Backend]]:
        """A plugin whose own declaration of the language was passed over has no say."""
        offers = self._ask("backends", Backend, language=language)
        declared = [offer for offer in self.languages if offer.item.code == language.code]
        if all(offer.item != language for offer in declared):
            return offers
        passed_over = {offer.provider for offer in declared if offer.item != language}
        return [offer for offer in offers if offer.provider not in passed_over]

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
        for provider, manager in list(self._plugins.items()):
            try:
                items = [i for answer in getattr(manager.hook, hook)(**arguments) for i in answer]
                if not all(isinstance(item, kind) for item in items):
                    raise FlektaError(f"Its hook '{hook}' must give a list of {kind.__name__}.")
            except Exception as error:
                self._report(provider, error)
            else:
                offers += [Offer(item, provider) for item in items]
        return offers

    def _report(self, provider: Provider, error: BaseException) -> None:
        self._plugins.pop(provider, None)
        reason = str(error) if isinstance(error, FlektaError) else repr(error)
        self.broken[provider.name] = reason
        if provider.precedence is Precedence.INSTALLED:
            _log.warning("Left out the language '%s': %s", provider.name, reason)
        else:
            message = "Left out the plugin '%s' of %s: %s"
            _log.warning(message, provider.name, provider.distribution, reason)


@cache
def registry() -> Registry:
    return Registry(entry_points(group="flekta"), installed_folders())


def how_to_get(distributions: Collection[str]) -> str:
    """For the user of a model that was trained with these, and lacks them."""
    for distribution in distributions:
        if distribution.startswith(_INSTALLED):
            code = distribution.removeprefix(_INSTALLED)
            return f"It needs that language. Run: flekta language install {code}"
    return f"It needs a plugin: install the package {listed(sorted(distributions))}."


def _provider(origin: EntryPoint | Path) -> Provider:
    if isinstance(origin, Path):
        return Provider(origin.name, _INSTALLED + origin.name, Precedence.INSTALLED, origin)
    distribution = _name_of(origin.dist) if origin.dist else origin.name
    precedence = Precedence.BUILT_IN if distribution == "flekta" else Precedence.OWN_PLUGIN
    return Provider(origin.name, distribution, precedence, origin)


def _other_names(language: Language) -> list[str]:
    return [language.name.lower(), *language.mistaken_codes]


def _load(origin: EntryPoint | Path) -> pluggy.PluginManager:
    plugin = InstalledLanguage(origin) if isinstance(origin, Path) else _imported(origin)
    return checked_manager([plugin])


def _imported(point: EntryPoint) -> object:
    try:
        plugin = point.load()
    except Exception:
        # A plugin of another version may well fail before it gets to say so.
        spec = find_spec(point.module)
        if spec and spec.origin and (stated := _API.search(Path(spec.origin).read_bytes())):
            _check_version(int(stated[1]))
        raise
    _check_version(getattr(plugin, "FLEKTA_API", API_VERSION))
    return plugin


def _check_version(version: object) -> None:
    if version != API_VERSION:
        raise FlektaError(
            f"It is written for version {version} of the plugin API, and this flekta has version "
            f"{API_VERSION}. Upgrade the older of the two."
        )


@cache
def _name_of(distribution: Any) -> str:
    return str(distribution.name)


def _only(offers: Sequence[Offer[T]], what: str) -> Offer[T]:
    if len(offers) > 1:
        names = " and ".join(offer.distribution for offer in offers)
        raise FlektaError(f"{names} each declare {what}. Uninstall all but one.")
    return offers[0]
