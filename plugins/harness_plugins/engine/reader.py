"""Runs one batch through a network, and keeps only its targets' vectors."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import accumulate

import torch
from torch import Tensor
from torch.nn import functional

from harness import HarnessError
from harness_plugins.engine.linear_layers import LinearLayers
from harness_plugins.engine.network import Network
from harness_plugins.engine.precision import true_float32
from harness_plugins.engine.rows import Row
from harness_plugins.engine.shortcuts import PLAIN, Shortcuts
from harness_plugins.engine.transformers_network import TransformersNetwork


@dataclass(frozen=True)
class Reader:
    """With no `readouts`, a vector is the sum of the last four states, or of all if there are
    fewer. `averaged` takes a readout's mean in place of its sum."""

    network: Network
    device: str
    readouts: Sequence[Sequence[int]] | None = None
    averaged: bool = False

    def read(self, batch: Sequence[Row], shortcuts: Shortcuts = PLAIN) -> list[Tensor]:
        """For each readout, a vector for each of the rows' targets. They stay on the device."""
        width = len(batch[0])
        bags = [
            [number * width + slot for slot in slots]
            for number, row in enumerate(batch)
            for slots in row.targets.values()
        ]
        pieces = [piece for bag in bags for piece in bag]
        starts = self._tensor([0, *accumulate(map(len, bags[:-1]))])
        with true_float32(self.device):
            states = self.states(batch, shortcuts, pieces)
            readouts = self.readouts or [range(len(states))[-4:]]
            indices, pooled = self._tensor(pieces), {}
            for index in set().union(*readouts):
                if states[index].shape[:-1] != (len(batch), width):
                    raise HarnessError(f"the model's state {index} lacks a vector for each token")
                state = states[index].flatten(0, 1).float()
                pooled[index] = functional.embedding_bag(indices, state, starts, mode="mean")
            combine = torch.mean if self.averaged else torch.sum
            return [combine(torch.stack([pooled[i] for i in each]), dim=0) for each in readouts]

    def states(
        self, batch: Sequence[Row], shortcuts: Shortcuts = PLAIN, pieces: Sequence[int] = ()
    ) -> Sequence[Tensor]:
        network, ids = self.network, self._tensor([row.tokens for row in batch])
        tokens, needed = len(batch) * len(batch[0]), sorted(set(pieces))
        # Gathering and scattering pay only if they leave out many tokens.
        trim_from = shortcuts.trim_from if 2 * len(needed) <= tokens else None
        with ExitStack() as stack:
            if shortcuts.onednn or trim_from is not None:
                layers = LinearLayers(shortcuts.onednn, trim_from, self._tensor(needed), tokens)
                stack.enter_context(layers)
            if isinstance(network, TransformersNetwork) and shortcuts.fused_activations:
                stack.enter_context(network.fused_activations())
            if not batch[0].depths:
                return network.hidden_states(ids)
            assert isinstance(network, TransformersNetwork)
            return network.tree_states(ids, self._tensor([row.depths for row in batch]))

    def _tensor(self, values: Sequence[object]) -> Tensor:
        # A blocking copy would wait for the batch before.
        return torch.tensor(values).to(self.device, non_blocking=self.device.startswith("cuda"))
