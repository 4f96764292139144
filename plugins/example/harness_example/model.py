from collections.abc import Sequence
from zlib import crc32

import numpy as np

from harness import Model, Target, Vectors, hookimpl


class Neighbours:
    """Counts the target and the three words on each side of it, in 512 buckets."""

    def encode(self, targets: Sequence[Target]) -> Vectors:
        vectors = np.zeros((len(targets), 512), dtype=np.float32)
        for vector, target in zip(vectors, targets, strict=True):
            before, after = target.text[: target.start].split(), target.text[target.end :].split()
            for word in [*before[-3:], f"[{target.word}]", *after[:3]]:
                vector[crc32(word.encode()) % 512] += 1
        return vectors


@hookimpl
def harness_models() -> list[Model]:
    return [Model("neighbours", lambda context: Neighbours(), fingerprint="no weights")]
