"""Finds the installed plugins. One that is broken is reported, and the others still load."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from importlib.metadata import EntryPoint, entry_points
from typing import Generic, TypeVar

import pluggy

from harness import hooks
from harness.analysis.interface import Analysis
from harness.errors import HarnessError, UsageError, cause_of
from harness.models import Model, ModelScheme
from harness.tasks import Task

T = TypeVar("T")

_Item = Model | ModelScheme | Task | Analysis


@dataclass(frozen=True)
class Plugin:
    name: str
    module: str
    distribution: str
    version: str

    def __str__(self) -> str:
        return f"{self.name} ({self.distribution})"


@dataclass(frozen=True)
class Offer(Generic[T]):
    """An item with the plugin that it came from, or None if passed from Python."""

    item: T
    plugin: Plugin | None
    needed: "Offer[Model] | None" = None


class Catalogue(Generic[T]):
    """Offers by name. A name that two plugins claim is refused, since either could be meant."""

    def __init__(self, noun: str) -> None:
        self.noun = noun
        self.claims: dict[str, list[Offer[T]]] = defaultdict(list)

    def __getitem__(self, name: str) -> Offer[T]:
        if clash := self.clash(name):
            raise UsageError(clash)
        return self.claims[name][0]

    def offers(self) -> Iterator[Offer[T]]:
        for offers in self.claims.values():
            yield from offers

    def clash(self, name: str) -> str | None:
        if len(self.claims[name]) == 1:
            return None
        plugins = " and ".join(str(offer.plugin) for offer in self.claims[name])
        return f"The {self.noun} name '{name}' is claimed by {plugins}. Rename or uninstall one."


@dataclass
class Registry:
    plugins: list[Plugin] = field(default_factory=list)
    models: Catalogue[Model] = field(default_factory=lambda: Catalogue("model"))
    schemes: Catalogue[ModelScheme] = field(default_factory=lambda: Catalogue("prefix"))
    tasks: Catalogue[Task] = field(default_factory=lambda: Catalogue("task"))
    analyses: Catalogue[Analysis] = field(default_factory=lambda: Catalogue("analysis"))


def load_registry(warn: Callable[[str], None]) -> Registry:
    registry = Registry()
    for entry_point in entry_points(group=hooks.PROJECT):
        assert entry_point.dist is not None
        metadata = entry_point.dist.metadata
        plugin = Plugin(entry_point.name, entry_point.module, metadata["Name"], metadata["Version"])
        try:
            items = _ask(entry_point)
        except (Exception, SystemExit) as error:
            warn(f"The plugin {plugin} was skipped: {cause_of(error)}")
            continue
        for other in registry.plugins:
            if other.name == plugin.name:
                warn(f"The plugins {other} and {plugin} share an entry-point name.")
        registry.plugins.append(plugin)
        for item in items:
            if isinstance(item, Model):
                registry.models.claims[item.name].append(Offer(item, plugin))
            elif isinstance(item, ModelScheme):
                registry.schemes.claims[item.prefix].append(Offer(item, plugin))
            elif isinstance(item, Analysis):
                registry.analyses.claims[item.name].append(Offer(item, plugin))
            else:
                registry.tasks.claims[item.name].append(Offer(item, plugin))
    for catalogue in (registry.models, registry.schemes, registry.tasks, registry.analyses):
        for clash in filter(None, map(catalogue.clash, catalogue.claims)):
            warn(clash)
    return registry


def _ask(entry_point: EntryPoint) -> Sequence[_Item]:
    # A manager each, so that one plugin's fault can't stop another's hooks.
    manager = pluggy.PluginManager(hooks.PROJECT)
    manager.add_hookspecs(hooks)
    module = entry_point.load()
    manager.register(module)
    implemented = {caller.name for caller in manager.get_hookcallers(module) or []}
    known = {"harness_models", "harness_tasks"}
    if unknown := implemented - known:
        raise HarnessError(
            f"{', '.join(sorted(unknown))} is no hook; the hooks are {' and '.join(sorted(known))}"
        )
    if unmarked := {name for name in known - implemented if hasattr(module, name)}:
        raise HarnessError(f"{', '.join(sorted(unmarked))} lacks the decorator @hookimpl")
    answers = manager.hook.harness_models() + manager.hook.harness_tasks()
    items = [item for answer in answers for item in answer]
    if not items or not all(isinstance(item, _Item) for item in items):
        raise HarnessError("its hooks must return lists of Model, ModelScheme, Task or Analysis")
    return items
