"""Batches sentences through a network, and pools each target's pieces."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from harness import HarnessError, Target, Vectors
from harness_plugins.engine.precision import true_float32
from harness_plugins.engine.tokens import Token, Tokenize, Tokenized

CPU_BATCH_TOKENS = 1024
ACCELERATOR_BATCH_TOKENS = 8192


def last_four_summed(hidden_states: Sequence[Tensor]) -> Tensor:
    """The embeddings count as a state, so a model of under four layers sums all that it has."""
    first, *rest = hidden_states[-4:]
    return sum(rest, first)


def require_within_limit(target: Target, length: int, limit: int | None) -> None:
    if limit is not None and length > limit:
        raise HarnessError(
            f"{target.origin} has {length} tokens, and the model's limit is {limit}. Shorten it."
        )


@dataclass(frozen=True)
class TokenEncoder:
    """`network` takes unpadded sentences of one length, and returns a vector per token.

    Set `causal` only where no token can see a later one: the input then stops at the target.
    """

    tokenize: Tokenize
    network: Callable[[Tensor], Tensor]
    device: str
    million_parameters: float
    limit: int | None = None
    causal: bool = False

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
        rows = [row for row, pieces in targets for _ in pieces]
        columns = [piece for _, pieces in targets for piece in pieces]
        with true_float32(self.device):
            states = self.network(torch.tensor(batch, device=self.device))
            selected = states[rows, columns].cpu().numpy()
        counts = np.array([len(pieces) for _, pieces in targets])
        sums: Vectors = np.add.reduceat(selected, counts.cumsum() - counts)
        return sums / counts[:, None].astype(sums.dtype)
