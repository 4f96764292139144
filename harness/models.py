"""What a plugin says about a model. Nothing here touches the weights."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, runtime_checkable

from harness.encoders import Encoder


@dataclass(frozen=True)
class Checkpoint:
    """One exact state of a model's files.

    `fingerprint` is None where only the downloaded bytes can tell. `fetch(scratch)` returns the
    folder, downloading what is missing into `scratch` or, given None, into the lasting `cache`.
    """

    fingerprint: str | None
    fetch: Callable[[Path | None], Path]
    missing_bytes: int = 0
    cache: Path | None = None


class Weights(Protocol):
    def locate(self) -> Checkpoint:
        """Find the current files without downloading them, or raise `UnavailableError`."""


@runtime_checkable
class SeriesOfWeights(Weights, Protocol):
    def series(self, patterns: Sequence[str]) -> dict[str, Weights]:
        """The training checkpoints with these names or globs, by name."""


@dataclass(frozen=True)
class LoadContext:
    """What a model's factory is given. `folder` holds its weights; it is empty without any.

    `encoder` is the one that the model `needs`.
    """

    folder: Path
    device: str
    seed: int
    encoder: Encoder | None = None


@dataclass(frozen=True)
class ModelDetails:
    """What a leaderboard row says about its model."""

    name: str
    family: str = ""
    million_parameters: float | None = None
    pretraining_gb: float | None = None


@dataclass(frozen=True)
class Model:
    """A description, and the factory `load`, which returns an object that follows `protocol`.

    `fingerprint` stands for whatever can change the results besides the weights and the plugin's
    source. A model with neither weights nor a fingerprint is computed afresh on every run.
    `whole_sentence` declares that a vector ignores which word is the target. `needs` names an
    encoder that the factory is given; such a model has no weights of its own.
    """

    name: str
    load: Callable[[LoadContext], object]
    family: str = ""
    million_parameters: float | None = None
    pretraining_gb: float | None = None
    weights: Weights | None = None
    fingerprint: str | None = None
    groups: tuple[str, ...] = ()
    protocol: type = Encoder
    whole_sentence: bool = False
    needs: str | None = None

    @property
    def details(self) -> ModelDetails:
        return ModelDetails(self.name, self.family, self.million_parameters, self.pretraining_gb)


@dataclass(frozen=True)
class ModelScheme:
    """Models named `PREFIX:REFERENCE`. `build` takes the reference and `--trust-remote-code`."""

    prefix: str
    description: str
    build: Callable[[str, bool], Model]
