"""Gives an encoder a variant's weights, precision and layers, if it can take them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from harness.encoders import (
    CastableEncoder,
    Encoder,
    LayeredEncoder,
    RandomisableEncoder,
    Target,
    Vectors,
)
from harness.encoding import SharedEncoder, checked_vectors, require_usable
from harness.errors import NotApplicableError
from harness.variants import Variant

_SAMPLE = [Target("she saw the bat", 12, 15)]


def altered(encoder: Encoder, variant: Variant, seed: int) -> Encoder:
    if variant.random_weights:
        if not isinstance(encoder, RandomisableEncoder):
            raise NotApplicableError("the model can't take random weights")
        encoder = encoder.randomised(seed)
    if variant.dtype:
        if not isinstance(encoder, CastableEncoder):
            raise NotApplicableError("the model can't compute in another dtype")
        encoder = encoder.cast(variant.dtype)
    return encoder


def layered(encoder: Encoder) -> LayeredEncoder:
    if not isinstance(encoder, LayeredEncoder):
        raise NotApplicableError("the model has no layers to choose from")
    return encoder


@dataclass(frozen=True)
class _Readout:
    shared: SharedEncoder
    columns: slice

    def encode(self, targets: Sequence[Target]) -> Vectors:
        vectors = self.shared.encode(targets, self.columns)
        require_usable(vectors, targets)
        return vectors


def read_together(
    encoder: LayeredEncoder, readouts: Sequence[Sequence[int]]
) -> tuple[SharedEncoder, list[Encoder]]:
    """One pass that serves all of the readouts, and an encoder for each of them."""
    shared = SharedEncoder(encoder.reading(readouts))
    # Measured, since states may differ in width: OPT's last one is projected down.
    samples = [encoder.reading([states]).encode(_SAMPLE) for states in readouts[:-1]]
    widths = [checked_vectors(sample, _SAMPLE, None).shape[1] for sample in samples]
    edges = [0, *accumulate(widths), None]
    return shared, [_Readout(shared, slice(*edge)) for edge in pairwise(edges)]
