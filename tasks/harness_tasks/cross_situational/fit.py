"""The outcome of one search over a learner's parameters."""

from dataclasses import dataclass

from harness import Settings


@dataclass(frozen=True)
class Fit:
    settings: Settings
    on_bound: frozenset[str]
