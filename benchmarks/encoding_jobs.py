"""What the encoding benchmark's processes hand each other. Nothing here imports torch."""

from dataclasses import dataclass
from pathlib import Path

from harness import Model, Target, Vectors
from harness.registry import load_registry
from harness.selection import ModelOptions, select_models

HARNESS, ONE_BY_ONE, MINICONS, SORTED = "harness", "one-by-one", "minicons", "sorted"


@dataclass(frozen=True)
class Job:
    """The harness encodes all targets, and each peer a `share` of its batches."""

    model: str
    folder: Path
    targets: list[Target]
    share: float


@dataclass(frozen=True)
class Measurement:
    """`seconds` is for the whole corpus. `vectors` has those that were computed, by position."""

    seconds: float
    peak_bytes: int
    vectors: dict[int, Vectors]
    weight_bytes: float = 0
    needed_flops: float = 0


def model_named(name: str) -> Model:
    return select_models(load_registry(print), name, ModelOptions())[0][0].item
