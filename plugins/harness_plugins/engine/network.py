"""What the engine needs of a model."""

from collections.abc import Sequence
from typing import Protocol, Self

import torch
from torch import Tensor


class Network(Protocol):
    def hidden_states(self, ids: Tensor) -> Sequence[Tensor]:
        """For unpadded sentences of one length, each state's vector for each token."""

    def randomised(self, seed: int) -> Self:
        """A new, untrained network in float32. The global random state stays as it is."""

    def cast(self, dtype: torch.dtype) -> None:
        """Changes the weights in place, so that memory never holds them twice."""
