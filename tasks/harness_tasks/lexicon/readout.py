"""How an encoder learns a lexicon: co-occurrence gives the evidence, and its vectors say which
words resemble the best-attested names."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from harness import PRETRAINED_VECTORS, Encoder, Learned, Pair, Profile, Situation, Target, Vectors

# A word's vector is its mean over this many distinct utterances, each cut to this many words on
# either side, so that no utterance is too long for a model.
USES = 8
CONTEXT = 12


@dataclass(frozen=True)
class Settings:
    """Fixed on builtin. See benchmarks/tuning.py."""

    pairs_per_object: float = 1.5
    # Of the objects, the share whose best word is taken for a name.
    anchors: float = 1.0
    # The log of the factor by which one standard deviation of likeness multiplies the evidence.
    weight: float = 0.5


@dataclass(frozen=True)
class Readout:
    encoder: Encoder | None
    settings: Settings = Settings()

    @property
    def profile(self) -> Profile:
        return Profile(tuned_on=("builtin",), uses=(PRETRAINED_VECTORS,) if self.encoder else ())

    def learn(self, situations: Sequence[Situation], seed: int) -> Learned:
        evidence = _evidence(situations)
        ranked = sorted(evidence, key=evidence.__getitem__, reverse=True)
        weights: dict[str, float] = defaultdict(lambda: 1.0)
        objects = len({thing for situation in situations for thing in situation.objects})
        if self.encoder and ranked:
            best_words = list(_first_of_each(ranked, key=1))
            anchors = best_words[: max(2, round(self.settings.anchors * objects))]
            likeness = _likeness(self.encoder, situations, {word for word, _ in anchors})
            weights |= {w: float(np.exp(self.settings.weight * z)) for w, z in likeness.items()}
        scores = {pair: evidence[pair] * weights[pair[0]] for pair in ranked}
        meanings = sorted(_first_of_each(ranked, key=0), key=scores.__getitem__, reverse=True)
        return Learned(scores, meanings[: round(self.settings.pairs_per_object * objects)])


def word_uses(utterances: Sequence[Sequence[str]]) -> dict[str, list[Target]]:
    uses: dict[str, list[Target]] = defaultdict(list)
    for number, words in enumerate(utterances, 1):
        for index, word in enumerate(words):
            if len(uses[word]) < USES:
                start = max(0, index - CONTEXT)
                near = words[start : index + CONTEXT + 1]
                if (
                    use := Target.from_words(near, index - start, f"utterance {number}")
                ) not in uses[word]:
                    uses[word].append(use)
    return uses


def _first_of_each(pairs: Sequence[Pair], key: int) -> list[Pair]:
    first: dict[object, Pair] = {}
    for pair in pairs:
        first.setdefault(pair[key], pair)
    return list(first.values())


def _evidence(situations: Sequence[Situation]) -> dict[Pair, float]:
    """The log likelihood ratio of each pair that meets in more situations than chance has it."""
    sets = [(dict.fromkeys(s.words), dict.fromkeys(s.objects)) for s in situations]
    words = Counter(word for heard, _ in sets for word in heard)
    objects = Counter(thing for _, seen in sets for thing in seen)
    met = Counter((word, thing) for heard, seen in sets for word in heard for thing in seen)
    total = len(situations)
    pairs = [(w, o) for (w, o), count in met.items() if count * total > words[w] * objects[o]]
    both, heard, seen = (
        np.array([(met[w, o], words[w], objects[o]) for w, o in pairs]).reshape(-1, 3).T
    )
    cells = (both, heard - both, seen - both, total - heard - seen + both, total)
    margins = (heard, total - heard, seen, total - seen)
    ratios = sum(map(_n_log_n, cells)) - sum(map(_n_log_n, margins))
    return dict(zip(pairs, np.maximum(ratios, 0).tolist(), strict=True))


def _n_log_n(counts: ArrayLike) -> Vectors:
    return np.asarray(counts * np.log(np.maximum(counts, 1)))


def _likeness(
    encoder: Encoder, situations: Sequence[Situation], anchors: set[str]
) -> dict[str, float]:
    """Each word's mean cosine with the anchors other than itself, in standard deviations."""
    uses = word_uses([situation.words for situation in situations])
    tokens = _unit(encoder.encode([use for own in uses.values() for use in own]).astype(float))
    counts = np.array([len(own) for own in uses.values()])
    means = np.add.reduceat(tokens, counts.cumsum() - counts) / counts[:, None]
    # Standardised, since a few dimensions dwarf the rest in most transformers.
    vectors = _unit(_standardised(means))
    is_anchor = np.array([word in anchors for word in uses])
    cosines = vectors @ vectors[is_anchor].sum(axis=0) - is_anchor * (vectors**2).sum(axis=1)
    likeness = _standardised(cosines / np.maximum(is_anchor.sum() - is_anchor, 1))
    return dict(zip(uses, likeness.tolist(), strict=True))


def _unit(rows: Vectors) -> Vectors:
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    units: Vectors = rows / np.where(lengths > 0, lengths, 1)
    return units


def _standardised(values: Vectors) -> Vectors:
    """A spread as small as rounding is no spread."""
    spread = values.std(axis=0)
    return np.asarray((values - values.mean(axis=0)) / np.where(spread > 1e-9, spread, np.inf))
