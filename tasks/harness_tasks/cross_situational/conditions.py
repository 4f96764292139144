"""An experiment's trials and test, and the disguise in which a learner meets them."""

import hashlib
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from harness import Situation

Floats: TypeAlias = NDArray[np.float64]
# The words heard, and the objects seen.
Trial: TypeAlias = tuple[tuple[int, ...], tuple[int, ...]]

_SYLLABLES = [consonant + vowel for consonant, vowel in product("bdfgkmnptvz", "aeiou")]


@dataclass(frozen=True, eq=False)
class Condition:
    """Words and objects are numbered from 0, and word k names object k.

    `offered[word, test, object]` counts the object among the choices in each test of the word.
    `human` is people's accuracy on each word.
    """

    name: str
    trials: Sequence[Trial]
    offered: Floats
    human: Floats


@dataclass(frozen=True)
class Disguise:
    """A condition's trials, with `words[k]` for word k and `objects[k]` for object k."""

    situations: Sequence[Situation]
    words: Sequence[str]
    objects: Sequence[int]


def disguise(condition: Condition, seed: int) -> Disguise:
    """Nonce words and shuffled ids. Objects change places too: the data lists them by word."""
    random = np.random.RandomState(derived_seed(seed, condition.name, "disguise"))
    word_count, _, object_count = condition.offered.shape
    spellings: dict[str, None] = {}
    while len(spellings) < word_count:
        spellings["".join(random.choice(_SYLLABLES, 3))] = None
    words, objects = list(spellings), random.permutation(object_count).tolist()
    situations = [
        Situation(
            tuple(words[word] for word in heard),
            tuple(objects[shown] for shown in random.permutation(seen)),
            recording="training",
        )
        for heard, seen in condition.trials
    ]
    return Disguise(situations, words, objects)


def derived_seed(*parts: object) -> int:
    return zlib.crc32(" ".join(map(str, parts)).encode())


def fingerprint(conditions: Sequence[Condition]) -> str:
    content = [(c.name, c.trials, c.offered.tolist(), c.human.tolist()) for c in conditions]
    return hashlib.sha256(repr(content).encode()).hexdigest()
