"""Batches sentences through a network, and pools each target's pieces."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import torch
from torch.nn import functional

from harness import HarnessError, Target, Vectors
from harness_plugins.engine.network import Network
from harness_plugins.engine.precision import true_float32
from harness_plugins.engine.tokens import Token, Tokenize, Tokenized

CPU_BATCH_TOKENS = 1024
ACCELERATOR_BATCH_TOKENS = 8192

_DTYPES = {"float32": torch.float32, "bfloat16": torch.bfloat16}
_SAMPLE = Target("we saw the bat fly away", 11, 14)


def require_within_limit(target: Target, length: int, limit: int | None) -> None:
    if limit is not None and length > limit:
        raise HarnessError(
            f"{target.origin} has {length} tokens, and the model's limit is {limit}. Shorten it."
        )


@dataclass(frozen=True)
class TokenEncoder:
    """With no `readouts`, a vector is the sum of the last four states, or of all if there are
    fewer. `averaged` takes a readout's mean in place of its sum.

    Set `causal` only where no token can see a later one: the input then stops at the target.
    """

    tokenize: Tokenize
    network: Network
    device: str
    million_parameters: float
    limit: int | None = None
    causal: bool = False
    readouts: Sequence[Sequence[int]] | None = None
    averaged: bool = False
    dtype: torch.dtype = torch.float32

    @cached_property
    def state_count(self) -> int:
        ids = torch.tensor([self.tokenize([_SAMPLE])[0].tokens], device=self.device)
        with true_float32(self.device):
            return len(self.network.hidden_states(ids))

    def reading(self, readouts: Sequence[Sequence[int]]) -> Self:
        known = range(self.state_count)
        if not readouts or not all(states and set(states) <= set(known) for states in readouts):
            raise HarnessError(f"each readout must name some of the states 0 to {known[-1]}")
        return replace(self, readouts=tuple(map(tuple, readouts)), averaged=False)

    def randomised(self, seed: int) -> Self:
        network = self.network.randomised(seed)
        network.cast(self.dtype)
        return replace(self, network=network)

    def cast(self, dtype: str) -> Self:
        if dtype not in _DTYPES:
            raise HarnessError(f"the model can compute in {' or '.join(_DTYPES)}, not in {dtype}")
        self.network.cast(_DTYPES[dtype])
        return replace(self, dtype=_DTYPES[dtype])

    def encode(self, targets: Sequence[Target]) -> Vectors:
        batches = list(self.encode_batches(targets))
        order = np.argsort([position for positions, _ in batches for position in positions])
        return np.concatenate([vectors for _, vectors in batches])[order]

    def encode_batches(self, targets: Sequence[Target]) -> Iterator[tuple[list[int], Vectors]]:
        tokenized = self.tokenize(targets)
        by_length: dict[int, dict[tuple[Token, ...], list[int]]] = defaultdict(dict)
        for position, (target, sentence) in enumerate(zip(targets, tokenized, strict=True)):
            tokens = self._input(target, sentence)
            by_length[len(tokens)].setdefault(tokens, []).append(position)
        budget = CPU_BATCH_TOKENS if self.device == "cpu" else ACCELERATOR_BATCH_TOKENS
        for length, served in by_length.items():
            sentences, size = list(served), max(1, budget // length)
            for start in range(0, len(sentences), size):
                batch = sentences[start : start + size]
                owners = [(row, p) for row, tokens in enumerate(batch) for p in served[tokens]]
                pieces = [(row, tokenized[position].pieces) for row, position in owners]
                yield [position for _, position in owners], self._pooled(batch, pieces)

    def _input(self, target: Target, sentence: Tokenized) -> tuple[Token, ...]:
        if not sentence.pieces:
            raise HarnessError(f"{target.origin}: the tokenizer gives the target no token")
        require_within_limit(target, len(sentence.tokens), self.limit)
        return sentence.tokens[: sentence.pieces[-1] + 1] if self.causal else sentence.tokens

    def _pooled(
        self, batch: Sequence[tuple[Token, ...]], targets: Sequence[tuple[int, Sequence[int]]]
    ) -> Vectors:
        ids = torch.tensor(batch, device=self.device)
        slots = [row * ids.shape[1] + piece for row, pieces in targets for piece in pieces]
        starts = np.cumsum([0, *(len(pieces) for _, pieces in targets[:-1])])
        bags, offsets = (torch.tensor(values, device=self.device) for values in (slots, starts))
        with true_float32(self.device):
            states = self.network.hidden_states(ids)
            readouts = self.readouts or [range(len(states))[-4:]]
            pooled = {}
            for index in set().union(*readouts):
                if states[index].shape[:2] != ids.shape[:2] or states[index].ndim != 3:
                    raise HarnessError(f"the model's state {index} lacks a vector for each token")
                state = states[index].flatten(0, 1).float()
                pooled[index] = functional.embedding_bag(bags, state, offsets, mode="mean")
            combine = torch.mean if self.averaged else torch.sum
            parts = [combine(torch.stack([pooled[i] for i in each]), dim=0) for each in readouts]
            return torch.cat(parts, dim=1).cpu().numpy()
