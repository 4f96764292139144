"""Stands between an encoder and the tasks: batches, checks and remembers its vectors."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from harness.encoders import BatchingEncoder, Encoder, Target, Vectors
from harness.errors import HarnessError

BATCH_SIZE = 64


class SharedEncoder:
    """Encodes each distinct target once, however many tasks ask for it."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._rows: dict[Target, int] = {}
        self._vectors: Vectors = np.empty((0, 0))
        self.dtype: str | None = None

    def encode(self, targets: Sequence[Target], columns: slice = slice(None)) -> Vectors:
        try:
            rows = [self._rows[target] for target in targets]
        except KeyError:
            self.prefetch(targets)
            rows = [self._rows[target] for target in targets]
        return self._vectors[rows, columns]

    def prefetch(
        self, targets: Iterable[Target], report: Callable[[float], None] = lambda share: None
    ) -> None:
        """`report` gets the share done, by characters: long sentences take longer."""
        new = [target for target in dict.fromkeys(targets) if target not in self._rows]
        if not new:
            return
        done, total = 0, sum(len(target.text) for target in new)
        capacity = len(self._rows) + len(new)
        for positions, answer in self._batches(new):
            batch = [new[position] for position in positions]
            self._keep(batch, checked_vectors(answer, batch, self._vectors.shape[1]), capacity)
            done += sum(len(target.text) for target in batch)
            report(done / total)
        for target in new:
            if target not in self._rows:
                raise HarnessError(f"the encoder returned no vector for {target.origin}")

    def _keep(self, batch: Sequence[Target], vectors: Vectors, capacity: int) -> None:
        kept = self._vectors if self._rows else vectors[:0].copy()
        self._vectors = kept.astype(np.result_type(kept, vectors), copy=False)
        if len(self._vectors) < capacity:
            # In place, so that a large corpus is never held twice. No view of it is ever given out.
            self._vectors.resize((capacity, vectors.shape[1]), refcheck=False)
        rows = [self._rows.setdefault(target, len(self._rows)) for target in batch]
        self._vectors[rows] = vectors
        self.dtype = str(self._vectors.dtype)

    def _batches(self, targets: list[Target]) -> Iterator[tuple[list[int], Vectors]]:
        if isinstance(self._encoder, BatchingEncoder):
            yield from self._encoder.encode_batches(targets)
            return
        by_length = sorted(range(len(targets)), key=lambda position: len(targets[position].text))
        for start in range(0, len(targets), BATCH_SIZE):
            positions = by_length[start : start + BATCH_SIZE]
            yield positions, self._encoder.encode([targets[position] for position in positions])


def checked_vectors(answer: object, targets: Sequence[Target], width: int | None) -> Vectors:
    """An encoder's answer as an array of its own, or an error that says what is wrong with it."""
    try:
        # A copy, since an encoder may write its next answer into the same buffer.
        vectors: Vectors = np.asarray(answer).copy()
    except (ValueError, TypeError, RuntimeError) as error:
        raise HarnessError(f"the encoder's answer is not an array of numbers: {error}") from error
    if vectors.ndim != 2 or vectors.shape != (len(targets), width or vectors.shape[1] or -1):
        raise HarnessError(
            f"the encoder returned the shape {vectors.shape}, not ({len(targets)}, "
            f"{width or 'width'}). Return one row per target, always of one width."
        )
    if vectors.dtype.kind not in "fiub":
        raise HarnessError(f"the encoder returned {vectors.dtype} values, not real numbers")
    require_usable(vectors, targets)
    return vectors


def require_usable(vectors: Vectors, targets: Sequence[Target]) -> None:
    for fault, rows in (
        ("NaN or infinity", ~np.isfinite(vectors).all(axis=1)),
        ("a vector of zeros", ~vectors.any(axis=1)),
    ):
        if rows.any():
            origin = targets[int(rows.argmax())].origin
            raise HarnessError(f"the encoder returned {fault} for {origin}")
