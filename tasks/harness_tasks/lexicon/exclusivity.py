"""Mutual exclusivity: after the corpus, one new word with a new object and a familiar one."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean, stdev

from harness import (
    Benchmark,
    Column,
    Learner,
    ModelDetails,
    Outcome,
    Ratio,
    Reference,
    Score,
    ScoreKey,
    ScoringProtocol,
    Table,
    with_interval,
)
from harness_tasks.lexicon.blinding import (
    NOTES,
    BlindCorpus,
    notes_on,
    profile_of,
    seeds_for,
    settings_on,
)
from harness_tasks.lexicon.corpus import Corpus, Utterance

TASK = "mutual-exclusivity"
CHOICE = "Prefers"
_NEW_OBJECT = "the new object"

_CAPTION = """\
After the whole corpus, a learner hears one new word, *dax*, with a new object and a familiar one in
view. **Children take the word to name the new object**; this is a known direction, with no figure
for these trials. The trial is repeated with each of the corpus's objects as the familiar one.

- **New object** is the percentage of trials in which the learner scores that pair above the
  other. A tie counts as half, so 50 is no preference.
- **One trial** is the percentage in which that pair enters its lexicon at once.
- **SD** is the spread of the first figure over a stochastic learner's seeds."""


def _column(heading: str, metric: str) -> Column:
    return Column(heading, (ScoreKey(TASK, metric),), digits=0)


_TABLE = Table(
    "Mutual exclusivity",
    _CAPTION,
    (_column("One trial", "one_trial_pct"), _column("SD", "new_object_pct_sd")),
    rank_by=_column("New object", "new_object_pct"),
    legend="Percentages of trials; 50 is no preference.",
    notes=(CHOICE, *NOTES),
    order=30,
)

Trial = dict[str, str | int | float]


def build_benchmark(corpus: Corpus) -> Benchmark:
    def evaluate(learner: Learner, seed: int) -> Outcome:
        by_protocol = {
            protocol: list(_trials(own, corpus, seeds_for(profile_of(learner), seed), protocol))
            for protocol, own in settings_on(learner, corpus.name)
        }
        scores = [score for p, trials in by_protocol.items() for score in _scores(trials, p)]
        items = [trial for trials in by_protocol.values() for trial in trials]
        return Outcome(scores, items, {CHOICE: _preference(scores[0]), **notes_on(learner)})

    children = Reference(ModelDetails("Children"), "human", [])
    return Benchmark(evaluate, corpus.fingerprint, table=_TABLE, references=[children])


def _trials(learner: Learner, corpus: Corpus, seeds: range, protocol: str) -> Iterator[Trial]:
    labels = sorted({label for utterance in corpus.utterances for label in utterance.objects})
    word = _unused("dax", {word for utterance in corpus.utterances for word in utterance.words})
    new = _unused("dax", set(labels))
    last = Utterance((word,), (new,), recording="new word")
    blind = BlindCorpus(replace(corpus, utterances=[*corpus.utterances, last]), seeds[0])
    *before, trial = blind.situations(profile_of(learner))
    for seed in seeds:
        for place, label in enumerate(labels):
            # The sides alternate, and each trial has its own seed, as each would its own child.
            shown = (blind.ids[new], blind.ids[label])
            situations = [*before, replace(trial, objects=shown[:: -1 if place % 2 else 1])]
            learned = learner.learn(situations, seed * len(labels) + place)
            novel, familiar = (learned.scores.get((word, thing), 0.0) for thing in shown)
            yield {
                "protocol": protocol,
                "seed": seed,
                "item": label,
                "new_object": 0.5 if math.isclose(novel, familiar) else float(novel > familiar),
                "one_trial": int((word, shown[0]) in learned.lexicon),
            }


def _unused(name: str, taken: set[str]) -> str:
    return _unused(f"{name}o", taken) if name in taken else name


def _scores(trials: Sequence[Trial], protocol: ScoringProtocol) -> Iterator[Score]:
    def means(field: str, by: str) -> dict[str, float]:
        groups = dict.fromkeys(trial[by] for trial in trials)
        return {str(g): fmean(float(t[field]) for t in trials if t[by] == g) for g in groups}

    for field in ("new_object", "one_trial"):
        shares = means(field, "item")
        ratio = Ratio(tuple(shares), tuple(shares.values()), (1,) * len(shares), scale=100)
        yield with_interval(
            Score(f"{field}_pct", ratio.value, n=len(shares), protocol=protocol, ratios=(ratio,))
        )
    if len(by_seed := means("new_object", "seed")) > 1:
        spread = 100 * stdev(by_seed.values())
        yield Score("new_object_pct_sd", spread, n=len(by_seed), protocol=protocol)


def _preference(score: Score) -> str:
    if score.low is not None and score.low > 50:
        return _NEW_OBJECT
    return "the familiar object" if score.high is not None and score.high < 50 else "neither"
