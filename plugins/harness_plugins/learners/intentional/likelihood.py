"""A situation's probability, summed exactly over all intentions without listing them.

Every p(w | I) is taken relative to P_NR(w), whose product has a closed form. An object with no
name then adds 1 to the mean over I. A named one adds `boost / names` for each of its own words,
where boost = 1 / P_NR(a word of the lexicon), and 0 for the others. So objects that match no word
are summed by count, and the others in groups that share no word.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit

from harness_plugins.learners.indexed import Flags, Floats, Ints

# A group of objects tied together by shared words is summed subset by subset, up to this many.
MOST_SUBSETS = 4096


class Scenes(NamedTuple):
    """The distinct situations, with how often each occurs.

    `words` and `objects` have rows of (number, count). Scene `s` has those from `starts[s]` up
    to `starts[s + 1]`: column 0 for its words, and column 1 for its objects.
    """

    starts: Ints
    words: Ints
    objects: Ints
    repeats: Floats
    log_choose: Floats


@njit(cache=True)
def score_scenes(
    scenes: Scenes, chosen: Ints, links: Flags, names: Ints, boost: float, gamma: float
) -> Floats:
    """Each chosen scene's log ratio times its repeats, or -inf where it can't be summed."""
    starts, words, objects, repeats, log_choose = scenes
    size = len(log_choose)
    matched, groups, taken = np.empty((3, size), np.int64)
    by_count, in_group = np.empty((2, size))
    scores = np.empty(len(chosen))
    for place, scene in enumerate(chosen):
        first, last = starts[scene, 0], starts[scene + 1, 0]
        tokens = 0
        for row in range(first, last):
            tokens += words[row, 1]

        unnamed = silent = spoken = count = 0
        for slot in range(starts[scene, 1], starts[scene + 1, 1]):
            thing, copies = objects[slot, 0], objects[slot, 1]
            if names[thing] == 0:
                unnamed += copies
                continue
            matched[count], groups[count] = slot, count
            is_spoken = False
            for row in range(first, last):
                if links[words[row, 0], thing]:
                    is_spoken = True
                    for other in range(count):
                        if links[words[row, 0], objects[matched[other], 0]]:
                            _merge(groups, count, groups[other])
            if is_spoken:
                spoken += copies
                count += 1
            else:
                silent += copies
        if _largest_group(objects, matched, groups, count) > MOST_SUBSETS:
            scores[place] = -math.inf
            continue

        total = 0.0
        for without_name in range(unnamed + 1):
            for with_name in range(0 if without_name else 1, silent + spoken + 1):
                share = gamma / (without_name + with_name)
                floor = 1 - gamma + share * without_name
                lift = share * boost / floor
                # by_count[j] sums the intentions that hold j of the spoken objects so far.
                by_count[0], known = 0.0, 0
                for group in range(count):
                    if groups[group] != group:
                        continue
                    members = 0
                    for member in range(count):
                        taken[member] = 0
                        if groups[member] == group:
                            members += objects[matched[member], 1]
                    in_group[0] = 0.0
                    in_group[1 : members + 1] = -math.inf
                    while _next_subset(objects, matched, groups, count, group, taken):
                        term, held = 0.0, 0
                        for member in range(count):
                            term += log_choose[objects[matched[member], 1], taken[member]]
                            held += taken[member]
                        for row in range(first, last):
                            mass = 0.0
                            for member in range(count):
                                thing = objects[matched[member], 0]
                                if taken[member] and links[words[row, 0], thing]:
                                    mass += taken[member] / names[thing]
                            if mass:
                                term += words[row, 1] * math.log(1 + lift * mass)
                        in_group[held] = _log_add(in_group[held], term)
                    _convolve(by_count, known, in_group, members)
                    known += members
                shared = log_choose[unnamed, without_name] + tokens * math.log(floor)
                for held in range(max(0, with_name - silent), min(with_name, spoken) + 1):
                    term = by_count[held] + log_choose[silent, with_name - held]
                    total = _log_add(total, shared + term)
        scores[place] = repeats[scene] * (total - (unnamed + silent + spoken) * math.log(2))
    return scores


@njit(inline="always")
def _log_add(first: float, second: float) -> float:
    high, low = max(first, second), min(first, second)
    return high if low < high - 40 else high + math.log(1 + math.exp(low - high))


@njit(inline="always")
def _merge(groups: Ints, newest: int, group: int) -> None:
    for member in range(newest):
        if groups[member] == group:
            groups[member] = newest


@njit(inline="always")
def _largest_group(objects: Ints, matched: Ints, groups: Ints, count: int) -> float:
    largest = 1.0
    for group in range(count):
        subsets = 1.0
        for member in range(count):
            if groups[member] == group:
                subsets *= objects[matched[member], 1] + 1
        largest = max(largest, subsets)
    return largest


@njit(inline="always")
def _next_subset(
    objects: Ints, matched: Ints, groups: Ints, count: int, group: int, taken: Ints
) -> bool:
    """Counts up the copies `taken` of the group's objects, like an odometer."""
    for member in range(count):
        if groups[member] == group:
            if taken[member] < objects[matched[member], 1]:
                taken[member] += 1
                return True
            taken[member] = 0
    return False


@njit(inline="always")
def _convolve(product: Floats, degree: int, factor: Floats, factor_degree: int) -> None:
    """Multiplies two polynomials whose coefficients are logs, in place."""
    for power in range(degree + factor_degree, 0, -1):
        total = -math.inf
        for part in range(max(0, power - degree), min(power, factor_degree) + 1):
            total = _log_add(total, product[power - part] + factor[part])
        product[power] = total


@njit(cache=True)
def toggle_changes(
    scenes: Scenes,
    pairs: Ints,
    spans: Ints,
    met: Ints,
    before: Floats,
    links: Flags,
    names: Ints,
    boost: float,
    gamma: float,
) -> Floats:
    """What each pair's link alone changes in its scenes, `met[spans[i, 0] : spans[i, 1]]`."""
    changes = np.zeros(len(pairs))
    for place in range(len(pairs)):
        word, thing = pairs[place, 0], pairs[place, 1]
        own = met[spans[place, 0] : spans[place, 1]]
        links[word, thing] = not links[word, thing]
        after = score_scenes(scenes, own, links, names, boost, gamma)
        links[word, thing] = not links[word, thing]
        for index in range(len(own)):
            changes[place] += after[index] - before[own[index]]
    return changes
