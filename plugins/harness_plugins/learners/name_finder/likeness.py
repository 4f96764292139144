"""How much each word resembles the other words that are taken for names."""

from collections.abc import Sequence

import numpy as np

from harness import Encoder, Target
from harness_plugins.learners.indexed import Floats

# A word heard this often counts half as an example: a rare word may be a name that was missed.
HALF_TRUSTED = 3
FRAME_RIDGE = 3
VECTOR_RIDGE = 2
# No frame makes a word less than this share as likely a name as the average word.
FRAME_FLOOR = 0.3
# In characters, so that no word is too long for an encoder.
LONGEST_WORD = 40


def by_frame(frames: Floats, is_name: Floats, counts: Floats) -> Floats:
    """The log of the factor by which a word's neighbours raise its chance of being a name."""
    trust = _trust(counts)
    excess = predicted_by_others(frames, is_name, trust, FRAME_RIDGE)
    return np.log(np.maximum(1 + excess / np.average(is_name, weights=trust), FRAME_FLOOR))


def by_vector(encoder: Encoder, words: Sequence[str], is_name: Floats, counts: Floats) -> Floats:
    """In standard deviations. Each word is encoded once, on its own."""
    # An encoder takes no blank target.
    texts = [word.strip()[:LONGEST_WORD] or "_" for word in words]
    vectors = encoder.encode([Target(text, 0, len(text), f"the word {text!r}") for text in texts])
    # A few dimensions dwarf the rest in most transformers.
    rows = _z_scores(vectors.astype(float)) / np.sqrt(vectors.shape[1])
    return _z_scores(predicted_by_others(rows, is_name, _trust(counts), VECTOR_RIDGE))


def predicted_by_others(rows: Floats, values: Floats, weights: Floats, ridge: float) -> Floats:
    """Each value's excess over the mean, by a ridge regression that leaves its own row out."""
    roots = np.sqrt(weights)
    rows = (rows - np.average(rows, axis=0, weights=weights)) * roots[:, None]
    values = (values - np.average(values, weights=weights)) * roots
    if len(rows) < rows.shape[1]:
        # The same inner products in fewer columns, which keeps a small corpus cheap.
        rows = np.asarray(np.linalg.qr(rows.T, mode="r")).T
    solved = np.linalg.solve(rows.T @ rows + ridge * np.eye(rows.shape[1]), rows.T).T
    own = (solved * rows).sum(axis=1)
    return np.asarray((solved @ (rows.T @ values) - own * values) / (1 - own) / roots)


def _trust(counts: Floats) -> Floats:
    return counts / (counts + HALF_TRUSTED)


def _z_scores(values: Floats) -> Floats:
    deviations = values - values.mean(axis=0)
    return np.asarray(deviations / np.maximum(values.std(axis=0), 1e-6))
