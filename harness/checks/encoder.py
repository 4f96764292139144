"""What every encoder must do."""

import random
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from harness.encoders import Encoder, Target, Vectors
from harness.encoding import checked_vectors
from harness.errors import HarnessError

TOLERANCE = 1e-5

_NOUNS = ["dog", "milk", "car", "book", "water", "house", "ball", "tree"]
_SENTENCES = [
    ("bat flew away", 0),
    ("the bat hit the bat", 1),
    ("the bat hit the bat", 4),
    ("the baseball hit the ball", 4),
    ("we gave the dog a bath", 3),
    ("we gave the dog a bath", 5),
    ("the naïve boy didn’t see the fish", 6),
    ("after a long , wet walk in the park we all sat down to read a letter from far away", 16),
]
_TARGETS = [Target.from_words(text.split(), index, f"'{text}'") for text, index in _SENTENCES]


def encoder_checks(
    load: Callable[[], Encoder], whole_sentence: bool
) -> list[tuple[str, Callable[[], str | None]]]:
    encoder = load()
    return [
        ("shape and finiteness", partial(_shape, encoder)),
        ("determinism", partial(_determinism, encoder, load)),
        ("batch invariance", partial(_batch_invariance, encoder)),
        ("target alignment", partial(_alignment, encoder, whole_sentence)),
    ]


def _encode(encoder: Encoder, targets: Sequence[Target]) -> Vectors:
    return checked_vectors(encoder.encode(targets), targets, None).astype(np.float64)


def _difference(first: Vectors, second: Vectors) -> float:
    if first.shape != second.shape:
        raise HarnessError("the vectors' width changes from call to call. Keep it fixed.")
    return float((np.linalg.norm(first - second, axis=-1) / np.linalg.norm(first, axis=-1)).max())


def _shape(encoder: Encoder) -> str:
    return f"{_encode(encoder, _TARGETS).shape[1]} dimensions"


def _determinism(encoder: Encoder, load: Callable[[], Encoder]) -> None:
    first = _encode(encoder, _TARGETS)
    if _difference(first, _encode(encoder, _TARGETS)) > TOLERANCE:
        raise HarnessError(
            "the same call gave other vectors. Turn dropout off with .eval(), and carry no state "
            "from call to call."
        )
    if _difference(first, _encode(load(), _TARGETS)) > TOLERANCE:
        raise HarnessError(
            "a second load gave other vectors. Load every weight, and draw random numbers from "
            "context.seed."
        )


def _batch_invariance(encoder: Encoder) -> None:
    together = _encode(encoder, _TARGETS)
    others = [
        _encode(encoder, _TARGETS[::-1])[::-1],
        *(_encode(encoder, [target]) for target in _TARGETS),
    ]
    expected = [together, *together[:, None]]
    difference = max(map(_difference, expected, others))
    if difference > TOLERANCE:
        raise HarnessError(
            f"a vector moves by {difference:.1e} with the rest of its batch. Mask the padding, pad "
            "on the right, compute in float32, and return the rows in the order of the targets."
        )


def _alignment(encoder: Encoder, whole_sentence: bool) -> str | None:
    if whole_sentence:
        return "not tried: the model is declared whole_sentence"
    _, first_bat, second_bat, _, dog, bath, *_ = vectors = _encode(encoder, _TARGETS)
    if _difference(dog, bath) <= TOLERANCE:
        raise HarnessError(
            "two words of one sentence got the same vector. Pool the tokens that overlap "
            "target.start to target.end or, if this is meant, declare whole_sentence=True."
        )
    reads_context = _difference(vectors[0], first_bat) > TOLERANCE
    if reads_context and _difference(first_bat, second_bat) <= TOLERANCE:
        raise HarnessError(
            "both bats in 'the bat hit the bat' got the same vector. Find the target by "
            "target.start and target.end, not by searching for its word."
        )
    if offset := _best_explaining_offset(encoder):
        raise HarnessError(
            f"the vectors follow the word {'before' if offset < 0 else 'after'} the target. "
            "Check the token positions, and count the special tokens."
        )
    return None


def _best_explaining_offset(encoder: Encoder) -> int:
    """Shuffles some nouns, and sees which position's word accounts for the vectors."""
    shuffler = random.Random(0)
    sentences = [shuffler.sample(_NOUNS, 5) for _ in range(96)]
    vectors = _encode(encoder, [Target.from_words(words, 2) for words in sentences])
    vectors = vectors - vectors.mean(axis=0)

    def explained(offset: int) -> float:
        words = np.array([sentence[2 + offset] for sentence in sentences])
        groups = [vectors[words == word] for word in set(words)]
        return sum(len(group) * float(np.square(group.mean(axis=0)).sum()) for group in groups)

    # An encoder of the context alone follows both neighbours alike, and is not misaligned.
    before, target, after = map(explained, (-1, 0, 1))
    if before > 2 * max(target, after):
        return -1
    return 1 if after > 2 * max(target, before) else 0
