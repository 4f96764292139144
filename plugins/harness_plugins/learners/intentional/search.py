"""Looks for the lexicon with the highest score, by add, delete and swap moves."""

from dataclasses import replace
from heapq import nlargest
from itertools import product, takewhile

import numpy as np

from harness_plugins.learners.indexed import Floats
from harness_plugins.learners.intentional.hypothesis import TIE, Hypothesis, Link

Gains = dict[Link, float]

GAMMAS = (0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5)
KAPPAS = (0.005, 0.01, 0.05, 0.1, 0.2)

# How many other words for an object, and other objects for a word, a link may be swapped with.
RIVALS = 3
# Only the most promising swaps are tried in a round, which keeps its cost linear in the corpus.
SWAPS = 1200
# Pairs that would lose more than this are left aside until the others have settled.
PROMISING = 10


def climb(hypothesis: Hypothesis, random: np.random.Generator, swapping: bool = True) -> Floats:
    """Move until no move gains. Returns the gains of the single moves from there."""
    pairs = hypothesis.evidence.pairs
    chosen = everything = np.arange(len(pairs))
    while True:
        gains = hypothesis.toggle_gains(chosen)
        # The seed decides between pairs that tie.
        order = np.argsort(-gains + random.uniform(0, TIE, len(gains)))
        moves = map(tuple, pairs[chosen[order]].tolist())
        best_first = dict(zip(moves, gains[order].tolist(), strict=True))
        moved = _take(hypothesis, _batch(hypothesis, best_first))
        if not moved and chosen is everything:
            links, swaps = hypothesis.links, _swaps(hypothesis, best_first) if swapping else []
            open_swaps = (s for s in swaps if links[s[0]] and not links[s[1]])
            if not sum(hypothesis.attempt(swap, long_shot=True) for swap in open_swaps):
                return gains
            moved = True
        chosen = chosen[gains > -PROMISING] if moved else everything


def climb_settings(hypothesis: Hypothesis, random: np.random.Generator) -> Hypothesis:
    """Choose γ and κ by score too: move over their grid, and climb anew at each step."""
    climbed: dict[tuple[int, int], Hypothesis] = {}
    grid = list(product(range(len(GAMMAS)), range(len(KAPPAS))))

    def moved(to: tuple[int, int]) -> Hypothesis:
        settings = replace(hypothesis.settings, gamma=GAMMAS[to[0]], kappa=KAPPAS[to[1]])
        return Hypothesis(hypothesis.evidence, settings, hypothesis.links)

    climb(hypothesis, random, swapping=False)
    best = max(grid, key=lambda place: moved(place).score)
    while new := [
        place
        for place in grid
        if abs(place[0] - best[0]) + abs(place[1] - best[1]) <= 1 and place not in climbed
    ]:
        for place in new:
            climbed[place] = moved(place)
            climb(climbed[place], random, swapping=False)
        best = max(climbed, key=lambda place: climbed[place].score)
        hypothesis = climbed[best]
    return hypothesis


def _batch(hypothesis: Hypothesis, best_first: Gains) -> Gains:
    """Gainful moves that hardly interact: one for a word, and few for an object with few names."""
    room = (1 + hypothesis.names // 4).tolist()
    batch, words = {}, set()
    for (word, thing), gain in takewhile(lambda move: move[1] > TIE, best_first.items()):
        if room[thing] and word not in words:
            batch[word, thing] = gain
            room[thing] -= 1
            words.add(word)
    return batch


def _take(hypothesis: Hypothesis, batch: Gains) -> bool:
    """All moves at once if they keep half their promise, or else half by half."""
    if len(batch) <= 1:
        return bool(batch) and hypothesis.attempt(list(batch))
    if hypothesis.attempt(list(batch), least_gain=sum(batch.values()) / 2):
        return True
    moves = list(batch.items())
    middle = len(moves) // 2
    return _take(hypothesis, dict(moves[:middle])) | _take(hypothesis, dict(moves[middle:]))


def _swaps(hypothesis: Hypothesis, best_first: Gains) -> list[tuple[Link, Link]]:
    held = dict.fromkeys((word, thing) for word, thing in np.argwhere(hypothesis.links).tolist())
    by_word: dict[int, list[Link]] = {word: [] for word, _ in held}
    by_object: dict[int, list[Link]] = {thing: [] for _, thing in held}
    for pair in best_first:
        for rivals in (by_word.get(pair[0]), by_object.get(pair[1])):
            if rivals is not None and len(rivals) < RIVALS and pair not in held:
                rivals.append(pair)
    swaps = [(link, rival) for link in held for rival in by_object[link[1]] + by_word[link[0]]]
    return nlargest(SWAPS, swaps, key=lambda swap: best_first[swap[0]] + best_first[swap[1]])
