"""A lexicon with its exact score, which rescores only the scenes that a move changes."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from harness_plugins.learners.indexed import Flags, Floats, Ints
from harness_plugins.learners.intentional.evidence import Evidence
from harness_plugins.learners.intentional.likelihood import score_scenes, toggle_changes

# A word's row and an object's column.
Link = tuple[int, int]

# Above the rounding of a sum of scores, so that a search can't circle among ties.
TIE = 1e-7
# The scenes that are sampled to rule out a move, and how far below its aim the move must fall.
SAMPLE = 400
STANDARD_ERRORS = 4


@dataclass(frozen=True)
class Settings:
    """The cost of a pair, the share of words that refer, and the weight of a name that doesn't.

    `vocabulary` is the number of words that could be said: by default, those that are.
    """

    alpha: float
    gamma: float
    kappa: float
    vocabulary: int = 0


class Hypothesis:
    def __init__(self, evidence: Evidence, settings: Settings, links: Flags | None = None) -> None:
        self.evidence, self.settings = evidence, settings
        self.links = np.zeros(evidence.corpus.shape, bool) if links is None else links.copy()
        self.names = self.links.sum(axis=0)
        self.meanings = self.links.sum(axis=1)
        self._tokens = int(evidence.frequencies.sum())
        self._vocabulary = max(settings.vocabulary, len(self.meanings), 1)
        self._known = int(np.count_nonzero(self.meanings))
        self._known_tokens = int(evidence.frequencies[self.meanings > 0].sum())
        self._size = int(self.names.sum())
        # How many links each scene holds both ends of.
        self._matches = np.zeros(len(evidence.all_scenes), np.int64)
        for word, thing in np.argwhere(self.links):
            self._matches[evidence.pair_scenes(word, thing)] += 1
        self._terms = self._rescored(evidence.all_scenes, self._known)
        self.score = self._closed_form() + float(self._terms.sum())

    def attempt(
        self, move: Sequence[Link], least_gain: float = TIE, long_shot: bool = False
    ) -> bool:
        """Add or delete each of the links, and keep that only if the score gains enough."""
        known, closed_form = self._known, self._closed_form()
        names = {thing: self.names[thing] for _, thing in move}
        self._toggle(move)
        own = np.concatenate([self.evidence.pair_scenes(*link) for link in move])
        changed = [own]
        for thing, before in names.items():
            if before != self.names[thing]:
                scenes = self.evidence.object_scenes[thing]
                stays_named = before and self.names[thing]
                changed.append(scenes[self._matches[scenes] > 0] if stays_named else scenes)
        if known != self._known:
            changed.append(np.flatnonzero(self._matches))
        marks = np.zeros(len(self._terms), bool)
        marks[np.concatenate(changed)] = True
        gain = self._closed_form() - closed_form
        if not (long_shot and self._is_hopeless(marks, own, least_gain - gain)):
            scenes = np.flatnonzero(marks)
            terms = self._rescored(scenes, self._known)
            gain += float((terms - self._terms[scenes]).sum())
            if gain > least_gain:
                self._terms[scenes] = terms
                self.score += gain
                return True
        self._toggle(move)
        return False

    def _is_hopeless(self, changed: Flags, own: Ints, needed: float) -> bool:
        """A move changes its `own` pairs' scenes much, and the others slightly and all alike. So
        in a large corpus, a sample of those can rule it out. No move is ever taken on a sample."""
        step = (np.count_nonzero(changed) - len(own)) // SAMPLE
        if step < 4:
            return False
        others = changed.copy()
        others[own] = False
        local, sampled = (
            self._rescored(scenes, self._known) - self._terms[scenes]
            for scenes in (np.flatnonzero(changed & ~others), np.flatnonzero(others)[::step].copy())
        )
        with np.errstate(invalid="ignore"):
            at_most = sampled.sum() + STANDARD_ERRORS * sampled.std() * math.sqrt(len(sampled))
        return bool(local.sum() + step * at_most < needed)

    def toggle_gains(self, chosen: Ints) -> Floats:
        """The exact gain from adding, or deleting, each of these of the evidence's pairs."""
        evidence, (words, things) = self.evidence, self.evidence.pairs[chosen].T
        steps = np.where(self.links[words, things], -1, 1)
        # A word joins the lexicon with its first link, and leaves it with its last.
        joins = np.where(self.meanings[words] == (steps < 0), steps, 0)
        gains = np.empty(len(steps))
        matched = np.flatnonzero(self._matches)
        for join in np.unique(joins).tolist():
            known, terms = self._known + join, self._terms.copy()
            if join:
                terms[matched] = self._rescored(matched, known)
            shift = self._closed_form(join) - self._closed_form() + (terms - self._terms).sum()
            for step in (join,) if join else (-1, 1):
                alike = np.flatnonzero((joins == join) & (steps == step))
                for group in np.split(alike, np.flatnonzero(np.diff(things[alike])) + 1):
                    if len(group):
                        gains[group] = shift + self._object_gains(chosen[group], step, known, terms)
        alpha, kappa = self.settings.alpha, self.settings.kappa
        total: Floats = (
            gains - alpha * steps + joins * evidence.frequencies[words] * math.log(kappa)
        )
        return total

    def _object_gains(self, group: Ints, step: int, known: int, terms: Floats) -> Floats:
        """For pairs of one object, which all change its number of names by the same step."""
        evidence = self.evidence
        thing = evidence.pairs[group[0], 1]
        scenes, renamed = evidence.object_scenes[thing], terms.copy()
        self.names[thing] += step
        if self.names[thing] and self.names[thing] != step:
            scenes = scenes[self._matches[scenes] > 0]
        renamed[scenes] = self._rescored(scenes, known)
        changes: Floats = toggle_changes(
            evidence.scenes,
            evidence.pairs[group],
            evidence.spans[group],
            evidence.met,
            renamed,
            self.links,
            self.names,
            self._boost(known),
            self.settings.gamma,
        )
        self.names[thing] -= step
        return changes + float((renamed[scenes] - terms[scenes]).sum())

    def _toggle(self, move: Iterable[Link]) -> None:
        for word, thing in move:
            step = -1 if self.links[word, thing] else 1
            self.links[word, thing] = step > 0
            if self.meanings[word] == (step < 0):
                self._known += step
                self._known_tokens += step * int(self.evidence.frequencies[word])
            self.names[thing] += step
            self.meanings[word] += step
            self._size += step
            self._matches[self.evidence.pair_scenes(word, thing)] += step

    def _rescored(self, scenes: Ints, known: int) -> Floats:
        boost, gamma = self._boost(known), self.settings.gamma
        terms: Floats = score_scenes(
            self.evidence.scenes, scenes, self.links, self.names, boost, gamma
        )
        return terms

    def _boost(self, known: int) -> float:
        return (self._vocabulary - known) / self.settings.kappa + known

    def _closed_form(self, joining: int = 0) -> float:
        """The prior, and the probability of every word as one that doesn't refer."""
        alpha, kappa = self.settings.alpha, self.settings.kappa
        normaliser = self._boost(self._known + joining) * kappa
        words = self._known_tokens * math.log(kappa) - self._tokens * math.log(normaliser)
        return words - alpha * self._size
