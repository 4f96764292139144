"""Which words look like forms of one another: bunny, bunnies and bunnyrabbit."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array

SHORTEST_STEM = 3
# A word this long may lose its last letter before an ending.
SHORTEST_CLIPPED = 5
# One letter in front makes another word, as in all and ball.
SHORTEST_FRONT = 2


def relatives(words: Sequence[str]) -> csr_array:
    """A symmetric matrix, with 1 where one word starts or ends with another."""
    first, second = np.array(list(_containments(words)), np.int64).reshape(-1, 2).T
    contains = csr_array((np.ones(len(first)), (first, second)), shape=(len(words),) * 2)
    return (contains + contains.T).sign()


def _containments(words: Sequence[str]) -> Iterator[tuple[int, int]]:
    numbers = {word: number for number, word in enumerate(words)}
    stems = defaultdict(list)
    for word, number in numbers.items():
        stems[word].append(number)
        if len(word) >= SHORTEST_CLIPPED:
            stems[word[:-1]].append(number)
    for word, number in numbers.items():
        for end in range(SHORTEST_STEM, len(word) + 1):
            yield from ((number, other) for other in stems.get(word[:end], ()) if other != number)
        for start in range(SHORTEST_FRONT, len(word) - SHORTEST_STEM + 1):
            if word[start:] in numbers:
                yield number, numbers[word[start:]]
