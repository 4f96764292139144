"""Settings other than the defaults. Each is stored apart, under its label."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from harness.errors import UsageError, require_count

Layers = str | int | Sequence[str | int]

SWEEP = "all"
DEFAULT_SEEDS = 10
DTYPES = ("float32", "bfloat16")


@dataclass(frozen=True)
class Variant:
    """`layers` is `3`, `9+10` or the sweep, which stands for each state until they are counted.

    `settings` are the tasks' own, by name, in the order in which they apply.
    """

    checkpoint: str = ""
    random_weights: bool = False
    dtype: str = ""
    layers: str = ""
    settings: tuple[tuple[str, str], ...] = ()
    seed: int | None = None

    @property
    def label(self) -> str:
        parts = [
            ("checkpoint", self.checkpoint),
            ("weights", "random" if self.random_weights else ""),
            ("dtype", self.dtype),
            ("layers", self.layers),
            *self.settings,
            ("seed", "" if self.seed is None else str(self.seed)),
        ]
        return " ".join(f"{key}={'_'.join(value.split())}" for key, value in parts if value)

    @property
    def label_of_all_seeds(self) -> str:
        return replace(self, seed=None).label

    @property
    def alters_encoder(self) -> bool:
        return bool(self.random_weights or self.dtype or self.layers)

    @property
    def states(self) -> tuple[int, ...]:
        return tuple(map(int, self.layers.split("+")))

    def spread(self, state_count: int) -> list[Self]:
        if self.layers != SWEEP:
            return [self]
        return [replace(self, layers=str(state)) for state in range(state_count)]

    def includes(self, label: str) -> bool:
        """Whether running this tries again what the label names."""
        if self.layers == SWEEP:
            label = re.sub(r"\blayers=\d+(?= |$)", f"layers={SWEEP}", label)
        return label in (self.label, self.label_of_all_seeds)


def series_of(label: str) -> str:
    """What the variants that are averaged or plotted together have in common."""
    return re.sub(r"\b(layers|seed)=\S+", r"\1", label)


@dataclass(frozen=True)
class VariantOptions:
    """The options as a user gives them."""

    checkpoints: Sequence[str] = ()
    random_weights: bool = False
    dtype: str = DTYPES[0]
    layers: Layers | None = None
    prototypes: str | None = None
    sentences_per_sense: int | None = None
    seeds: int | None = None

    def variants(self, first_seed: int) -> list[Variant]:
        """Every combination. `checkpoint` holds the patterns, until the steps are known."""
        if self.dtype not in DTYPES:
            raise UsageError(f"There is no dtype '{self.dtype}'. Choose {' or '.join(DTYPES)}.")
        if self.checkpoints and self.random_weights:
            raise UsageError("--random-weights would make all of the --checkpoints the same.")
        require_count("--sentences-per-sense", self.sentences_per_sense)
        settings = {"prototypes": self.prototypes, "sentences": self.sentences_per_sense}
        shared = Variant(
            ",".join(self.checkpoints),
            self.random_weights,
            "" if self.dtype == DTYPES[0] else self.dtype,
            settings=tuple((k, str(value)) for k, value in settings.items() if value is not None),
        )
        readouts = [""] if self.layers is None else _readouts(self.layers)
        return [
            replace(shared, layers=layers, seed=seed)
            for seed in self._seeds(first_seed)
            for layers in readouts
        ]

    def _seeds(self, first: int) -> Sequence[int | None]:
        require_count("--seeds", self.seeds)
        if self.random_weights or self.sentences_per_sense:
            return range(first, first + (self.seeds or DEFAULT_SEEDS))
        if self.seeds:
            raise UsageError("--seeds goes with --random-weights or --sentences-per-sense.")
        return [None]


def _readouts(layers: Layers) -> list[str]:
    text = str(layers) if isinstance(layers, str | int) else ",".join(map(str, layers))
    readouts = []
    for part in map(str.strip, text.split(",")):
        if part == SWEEP:
            readouts.append(part)
            continue
        states = [state.strip() for state in part.split("+")]
        if not all(map(str.isdecimal, states)) or len(set(map(int, states))) < len(states):
            raise UsageError(
                f"'{part}' names no layers. Write 3, a sum such as 9+10, a list such as 3,6, or "
                f"{SWEEP}. State 0 is the embeddings."
            )
        readouts.append("+".join(map(str, sorted(map(int, states)))))
    swept = SWEEP in readouts
    return [each for each in dict.fromkeys(readouts) if not (swept and each.isdecimal())]
