"""Everything that could change a result. Equal identities are the only ground for reuse."""

import secrets
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Self

from harness.hooks import DISTRIBUTION
from harness.models import Model
from harness.registry import Offer, Plugin
from harness.sources.local import fingerprint_files
from harness.tasks import Benchmark, Task

_NUMERIC_LIBRARIES = (
    DISTRIBUTION,
    "numba",
    "numpy",
    "sacremoses",
    "scipy",
    "sentence-transformers",
    "sentencepiece",
    "tokenizers",
    "torch",
    "transformers",
)

_source_at_first_run: dict[str, str] = {}


@dataclass(frozen=True)
class CodeIdentity:
    distribution: str
    version: str
    source: str


@dataclass(frozen=True)
class ModelIdentity:
    name: str
    weights: str | None
    fingerprint: str | None
    code: CodeIdentity | None
    seed: int
    libraries: dict[str, str]
    # Settings such as `layer=3 seed=1`, and empty for the defaults.
    variant: str = ""


@dataclass(frozen=True)
class TaskIdentity:
    name: str
    version: str
    data: str
    data_fingerprint: str
    code: CodeIdentity | None

    def comparable(self) -> Self:
        """What results must share to stand in one table.

        A built-in task's version changes whenever its scores do, so its results outlive an
        upgrade. Nobody promises that of other tasks.
        """
        built_in = self.code is not None and self.code.distribution == DISTRIBUTION
        return replace(self, code=None) if built_in else self


class Identities:
    """Makes one run's identities, reading each plugin's source once."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._unedited: dict[str, str | None] = {}
        self._stand_in = _never_again()

    def of_model(self, offer: Offer[Model], weights: str | None) -> ModelIdentity:
        model, fingerprint = offer.item, offer.item.fingerprint
        # Code typed into a notebook has no source to hash, so its weights alone prove nothing.
        if fingerprint is None and (weights is None or offer.plugin is None):
            fingerprint = _never_again()
        if offer.needed:
            fingerprint = f"{fingerprint} with {self.of_model(offer.needed, weights)}"
        code = self._of_code(offer.plugin)
        return ModelIdentity(model.name, weights, fingerprint, code, self._seed, self._libraries)

    def of_task(self, offer: Offer[Task], data: str, benchmark: Benchmark) -> TaskIdentity:
        task, code = offer.item, self._of_code(offer.plugin)
        return TaskIdentity(task.name, task.version, data, benchmark.fingerprint, code)

    def source_of(self, package: str) -> str | None:
        """As it was when this run first asked."""
        if package not in self._unedited:
            self._unedited[package] = source_of(package)
        return self._unedited[package]

    def _of_code(self, plugin: Plugin | None) -> CodeIdentity | None:
        if plugin is None:
            return None
        source = self.source_of(package_of(plugin)) or self._stand_in
        return CodeIdentity(plugin.distribution, plugin.version, source)

    @cached_property
    def _libraries(self) -> dict[str, str]:
        return {name: found for name in _NUMERIC_LIBRARIES if (found := version_of(name))}


def package_of(plugin: Plugin) -> str:
    return plugin.module.partition(".")[0]


def source_of(package: str) -> str | None:
    """A hash of a package's files, or None if they were edited since this process first asked.

    A long-lived process may then be running either the old code or the new.
    """
    module = import_module(package)
    paths = getattr(module, "__path__", [module.__file__])
    source = "+".join(fingerprint_files(Path(str(path))) for path in paths)
    return source if _source_at_first_run.setdefault(package, source) == source else None


def version_of(distribution: str) -> str | None:
    try:
        return version(distribution)
    except PackageNotFoundError:
        return None


def _never_again() -> str:
    return f"unidentified-{secrets.token_hex(8)}"
