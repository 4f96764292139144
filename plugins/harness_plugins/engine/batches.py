"""Feeds rows to a network in batches, and fetches the vectors from its device."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil

import numpy as np
import torch
from torch import Tensor

from harness import Vectors
from harness_plugins.engine.reader import Reader
from harness_plugins.engine.rows import Row, of_one_shape
from harness_plugins.engine.shortcuts import Shortcuts

CPU_BATCH_TOKENS = 1024
ACCELERATOR_BATCH_TOKENS = 8192

# Fetching waits for the device, so an accelerator's vectors gather there first.
_ACCELERATOR_FETCH_BYTES = 64 * 2**20


def encoded_batches(
    reader: Reader, rows: Sequence[Row], shortcuts: Shortcuts
) -> Iterator[tuple[list[int], Vectors]]:
    on_cpu = reader.device == "cpu"
    budget = CPU_BATCH_TOKENS if on_cpu else ACCELERATOR_BATCH_TOKENS
    waiting: list[tuple[list[Row], Tensor]] = []
    for group in of_one_shape(rows):
        done, width = 0, len(group[0])
        while left := len(group) - done:
            # Batches of even size, since a small last one would run far below the kernel's peak.
            size = ceil(left / ceil(left / max(1, budget // width)))
            batch = group[done : done + size]
            try:
                waiting.append((batch, torch.cat(reader.read(batch, shortcuts), dim=1)))
            except torch.OutOfMemoryError:
                if size == 1:
                    raise
                budget = size * width // 2
                continue
            done += size
            if on_cpu or sum(vectors.nbytes for _, vectors in waiting) > _ACCELERATOR_FETCH_BYTES:
                yield from _fetched(reader, waiting, shortcuts)
                waiting = []
    yield from _fetched(reader, waiting, shortcuts)


def _fetched(
    reader: Reader, waiting: Sequence[tuple[list[Row], Tensor]], shortcuts: Shortcuts
) -> Iterator[tuple[list[int], Vectors]]:
    for batch, on_device in waiting:
        vectors = on_device.cpu().numpy()
        if shortcuts.trim_from is not None and np.isnan(vectors).any():
            # A target needed a token that was skipped.
            yield from encoded_batches(reader, batch, replace(shortcuts, trim_from=None))
        else:
            yield [position for row in batch for position in row.targets], vectors
