"""The protocol for models that turn a word in a sentence into a vector."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol, Self, TypeAlias, runtime_checkable

from harness.errors import HarnessError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Vectors: TypeAlias = "NDArray[np.floating[Any]]"


@dataclass(frozen=True)
class Target:
    """The characters `text[start:end]`. `origin` names the row in error messages."""

    text: str
    start: int
    end: int
    origin: str = field(default="a sentence", compare=False)

    def __post_init__(self) -> None:
        if not 0 <= self.start < self.end <= len(self.text) or not self.word.strip():
            raise HarnessError(f"{self.origin}: the target is not in its sentence")

    @property
    def word(self) -> str:
        return self.text[self.start : self.end]

    @classmethod
    def from_words(cls, words: Sequence[str], index: int, origin: str = "a sentence") -> Self:
        """The word at a 0-based index, in the words joined by single spaces."""
        if not 0 <= index < len(words):
            raise HarnessError(f"{origin}: there is no word at index {index}")
        start = sum(len(word) + 1 for word in words[:index])
        return cls(" ".join(words), start, start + len(words[index]), origin)


@runtime_checkable
class Encoder(Protocol):
    def encode(self, targets: Sequence[Target]) -> Vectors:
        """One row per target. A row must not depend on the other targets in the call."""


@runtime_checkable
class BatchingEncoder(Encoder, Protocol):
    """An encoder that sees all targets at once, and plans its own batches."""

    def encode_batches(self, targets: Sequence[Target]) -> Iterator[tuple[list[int], Vectors]]:
        """Positions in `targets` with their rows, in any order, until each has come once."""


@runtime_checkable
class LayeredEncoder(Encoder, Protocol):
    @property
    def state_count(self) -> int:
        """The number of hidden states. State 0 is the embeddings."""

    def reading(self, readouts: Sequence[Sequence[int]]) -> Encoder:
        """An encoder whose row has, side by side, the sum of each readout's states."""


@runtime_checkable
class RandomisableEncoder(Encoder, Protocol):
    def randomised(self, seed: int) -> Encoder:
        """The same architecture and tokenizer, untrained. This encoder stays as it is."""


@runtime_checkable
class CastableEncoder(Encoder, Protocol):
    def cast(self, dtype: str) -> Encoder:
        """An encoder that computes in `dtype`, such as bfloat16. This one may not be used again."""
