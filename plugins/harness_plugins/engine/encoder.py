"""The encoder of every family: a tokenizer and a network, with the harness's capabilities."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import torch

from harness import HarnessError, Target, Vectors
from harness_plugins.engine.batches import encoded_batches
from harness_plugins.engine.precision import true_float32
from harness_plugins.engine.probes import verified_shortcuts, worth_probing
from harness_plugins.engine.reader import Reader
from harness_plugins.engine.rows import Row, distinct_sentences
from harness_plugins.engine.shortcuts import PLAIN, Shortcuts
from harness_plugins.engine.tokens import Tokenize

_DTYPES = {"float32": torch.float32, "bfloat16": torch.bfloat16}
_SAMPLE = Target("we saw the bat fly away", 11, 14)


def require_within_limit(target: Target, length: int, limit: int | None) -> None:
    if limit is not None and length > limit:
        raise HarnessError(
            f"{target.origin} has {length} tokens, and the model's limit is {limit}. Shorten it."
        )


@dataclass(frozen=True)
class TokenEncoder:
    tokenize: Tokenize
    reader: Reader
    million_parameters: float
    limit: int | None = None
    dtype: torch.dtype = torch.float32

    def encode(self, targets: Sequence[Target]) -> Vectors:
        rows = np.empty((0, 0), np.float32)
        for positions, vectors in self.encode_batches(targets):
            if not rows.size:
                rows = np.empty((len(targets), vectors.shape[1]), np.float32)
            rows[positions] = vectors
        return rows

    def encode_batches(self, targets: Sequence[Target]) -> Iterator[tuple[list[int], Vectors]]:
        sentences = self.sentences(targets)
        shortcuts = self.shortcuts(sentences)
        return encoded_batches(self.reader, shortcuts.arrange(sentences), shortcuts)

    def sentences(self, targets: Sequence[Target]) -> list[Row]:
        tokenized = self.tokenize(targets)
        for target, found in zip(targets, tokenized, strict=True):
            if not found.pieces:
                raise HarnessError(f"{target.origin}: the tokenizer gives the target no token")
            require_within_limit(target, len(found.tokens), self.limit)
        return distinct_sentences(tokenized)

    def shortcuts(self, sentences: Sequence[Row]) -> Shortcuts:
        if not worth_probing(sentences):
            return PLAIN
        if self.dtype == torch.float32:
            return verified_shortcuts(self.reader, sentences, self.limit)
        # Rounding errors would hide a wrong shortcut. Widening the weights and back loses nothing.
        self.reader.network.cast(torch.float32)
        try:
            return verified_shortcuts(self.reader, sentences, self.limit)
        finally:
            self.reader.network.cast(self.dtype)

    @cached_property
    def state_count(self) -> int:
        with true_float32(self.reader.device):
            return len(self.reader.states(self.sentences([_SAMPLE])))

    def reading(self, readouts: Sequence[Sequence[int]]) -> Self:
        known = range(self.state_count)
        if not readouts or not all(states and set(states) <= set(known) for states in readouts):
            raise HarnessError(f"each readout must name some of the states 0 to {known[-1]}")
        reader = replace(self.reader, readouts=tuple(map(tuple, readouts)), averaged=False)
        return replace(self, reader=reader)

    def randomised(self, seed: int) -> Self:
        network = self.reader.network.randomised(seed)
        network.cast(self.dtype)
        return replace(self, reader=replace(self.reader, network=network))

    def cast(self, dtype: str) -> Self:
        if dtype not in _DTYPES:
            raise HarnessError(f"the model can compute in {' or '.join(_DTYPES)}, not in {dtype}")
        self.reader.network.cast(_DTYPES[dtype])
        return replace(self, dtype=_DTYPES[dtype])
