"""What speaks for or against each pair. A clue has one number per pair."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from scipy.special import xlogy

from harness import Encoder, Situation
from harness_plugins.learners.indexed import Floats
from harness_plugins.learners.name_finder import likeness
from harness_plugins.learners.name_finder.candidates import Candidates, total
from harness_plugins.learners.name_finder.usage import Usage

Clues: TypeAlias = dict[str, Floats]

# The share of a name's uses that have nothing to do with what is in view.
DISPLACED = 0.1
# An object's novelty fades by a factor of e in this many utterances.
NOVELTY_SPAN = 3
# Added to an object's sightings, so that one glimpse gives no extreme rate.
EXTRA_SIGHTINGS = 5
# Every object in view draws this much attention, counted in cues.
UNCUED_ATTENTION = 0.5


class Evidence:
    def __init__(self, situations: Sequence[Situation]) -> None:
        self.candidates = candidates = Candidates(situations)
        self._usage = Usage(situations)
        self.first_clues: Clues = {
            "prior": np.ones(len(candidates.word)),
            **_association(candidates),
            **_timing(candidates),
            "attention": _attention(candidates),
            **{name: clue[candidates.word] for name, clue in self._usage.clues().items()},
        }

    def second_clues(self, belief: Floats, encoder: Encoder | None) -> Clues:
        """The first clues, and what the beliefs about other pairs say of each one."""
        c, counts = self.candidates, self._usage.counts
        is_name = total(c.word, belief, len(counts))
        of_relatives = c.of_relatives(belief)
        rivals = total(c.thing, belief)[c.thing] - belief - of_relatives
        named_by_others = total(c.sighting, belief[c.pair])[c.sighting] - belief[c.pair]
        clues = self.first_clues | {
            "relative_is_name": np.minimum(of_relatives, 1),
            "rival_names": np.log1p(rivals),
            "beside_name": c.mean(np.minimum(named_by_others, 1)),
            "name_like_frame": likeness.by_frame(self._usage.frames(), is_name, counts)[c.word],
        }
        if encoder is not None:
            by_word = likeness.by_vector(encoder, c.corpus.words, is_name, counts)
            clues["name_like_vector"] = by_word[c.word]
        return clues


def _association(c: Candidates) -> Clues:
    uses, everything = c.uses[c.word], c.uses.sum()
    in_view = total(c.thing, c.met)[c.thing]
    base_rate = in_view / everything
    ratio_in_view = (1 - DISPLACED) / base_rate + DISPLACED
    fit = c.met * np.log(ratio_in_view) + (uses - c.met) * np.log(DISPLACED)
    alone = _strength(c.met, uses, in_view, everything)
    family_uses = uses + (c.relatives @ c.uses)[c.word]
    family = _strength(c.met + c.of_relatives(c.met), family_uses, in_view, everything)
    strongest = np.zeros(len(c.corpus.objects))
    np.maximum.at(strongest, c.thing, alone)
    return {
        "fit": _compressed(fit),
        "gap_to_strongest": alone - strongest[c.thing],
        "base_rate": np.log(base_rate),
        "rate": np.log(c.met / (np.bincount(c.corpus.seen.values)[c.thing] + EXTRA_SIGHTINGS)),
        "family_gain": family - alone,
        "has_relative": np.sign(c.relatives.sum(axis=1))[c.word],
    }


def _strength(met: Floats, uses: Floats, in_view: Floats, everything: float) -> Floats:
    """The log likelihood ratio against independence, negative for a pair that avoids meeting."""
    sides = [
        (met, uses * in_view),
        (uses - met, uses * (everything - in_view)),
        (in_view - met, (everything - uses) * in_view),
        (everything - uses - in_view + met, (everything - uses) * (everything - in_view)),
    ]
    # Rounding can leave an empty cell just below 0.
    cells, margins = np.maximum(sides, 1e-12).swapaxes(0, 1)
    ratio = xlogy(cells, cells * everything / margins).sum(axis=0)
    return _compressed(ratio * np.sign(met * everything - uses * in_view))


def _compressed(evidence: Floats) -> Floats:
    """On a log scale, so that one set of weights serves corpora of any size."""
    return np.asarray(np.sign(evidence) * np.log1p(np.abs(evidence)))


def _timing(c: Candidates) -> Clues:
    things, spells = c.corpus.seen.values, c.spell.max() + 1
    spells_with_word = np.bincount(np.unique(c.pair * spells + c.spell[c.sighting]) // spells)
    novelty = np.exp(-c.time_in_view / NOVELTY_SPAN)
    return {
        "coverage": spells_with_word / (np.bincount(things[c.time_in_view == 0])[c.thing] + 1),
        "onset": np.log1p(total(c.pair, novelty[c.sighting])),
    }


def _attention(c: Candidates) -> Floats:
    """The log of the object's share of the cues over an even share, so 0 without cues."""
    seen, drawn = c.corpus.seen, c.cues + UNCUED_ATTENTION
    even = total(seen.rows, drawn)[seen.rows] / seen.lengths[seen.rows]
    return c.mean(np.log(drawn / even)[c.sighting])
