"""What a learner is shown of a corpus, and how its answer is turned back into labels."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import replace

from harness import SOCIAL_CUES, HarnessError, Learner, Pair, Profile, ScoringProtocol, Situation
from harness_tasks.lexicon.corpus import Corpus, NamedPair

# For a stochastic learner.
SEEDS = 5


class BlindCorpus:
    """Objects get shuffled ids, since a label such as `bear` would give the answer away."""

    def __init__(self, corpus: Corpus, seed: int) -> None:
        self.labels = sorted({label for u in corpus.utterances for label in u.objects})
        random.Random(f"object ids {seed}").shuffle(self.labels)
        self.ids = ids = {label: number for number, label in enumerate(self.labels)}
        self.words = {word for utterance in corpus.utterances for word in utterance.words}
        self._situations = tuple(
            Situation(
                u.words,
                tuple(ids[label] for label in u.objects),
                u.recording,
                tuple((cue, ids[label]) for cue, label in u.cues if label in ids),
            )
            for u in corpus.utterances
        )

    def situations(self, profile: Profile) -> tuple[Situation, ...]:
        if SOCIAL_CUES in profile.uses:
            return self._situations
        return tuple(replace(s, cues=()) if s.cues else s for s in self._situations)

    def named(self, pairs: Iterable[Pair]) -> list[NamedPair]:
        found = []
        for word, number in pairs:
            if word not in self.words or number not in range(len(self.labels)):
                raise HarnessError(f"the learner gave {(word, number)}, which is not in the corpus")
            found.append((word, self.labels[number]))
        return found


def seeds_for(profile: Profile, seed: int) -> range:
    return range(seed, seed + (SEEDS if profile.stochastic else 1))


def settings_on(learner: Learner, corpus: str) -> Iterator[tuple[ScoringProtocol, Learner]]:
    """The learner as it is, and then with any published settings for that corpus."""
    profile = Profile.of(learner)
    yield "development" if corpus in profile.tuned_on else "blind", learner
    if corpus in profile.gold_tuned:
        yield "gold-tuned", profile.gold_tuned[corpus]
