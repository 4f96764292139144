"""Mutual exclusivity: after the corpus, one new word with a new object and a familiar one."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from harness import (
    Benchmark,
    Column,
    Learner,
    ModelDetails,
    Outcome,
    Profile,
    Ratio,
    Reference,
    Score,
    ScoreKey,
    ScoringProtocol,
    Table,
    with_interval,
)
from harness_tasks.lexicon.blinding import (
    BlindCorpus,
    settings_on,
)
from harness_tasks.lexicon.corpus import Corpus, Utterance

TASK = "mutual-exclusivity"
CHOICE = "Prefers"
_NEW_OBJECT = "the new object"

_CAPTION = """\
After the whole corpus, a learner hears one new word, *dax*, with a new object and a familiar one in
view. **Children take the word to name the new object**; this is a known direction, with no figure
for these trials. The trial is repeated with each of the corpus's objects as the familiar one,
and with a seed of its own.

- **New object** is the percentage of trials in which the learner scores that pair above the
  other. A tie counts as half, so 50 is no preference.
- **One trial** is the percentage in which that pair enters its lexicon at once."""


def _column(heading: str, metric: str) -> Column:
    return Column(heading, (ScoreKey(TASK, metric),), digits=0)


_TABLE = Table(
    "Mutual exclusivity",
    _CAPTION,
    (_column("One trial", "one_trial_pct"),),
    rank_by=_column("New object", "new_object_pct"),
    legend="Percentages of trials; 50 is no preference.",
    notes=(CHOICE, *Profile.HEADINGS),
    order=30,
)

Trial = dict[str, str | int | float]


def build_benchmark(corpus: Corpus) -> Benchmark:
    def evaluate(learner: Learner, seed: int) -> Outcome:
        by_protocol = {
            protocol: list(_trials(own, corpus, seed, protocol))
            for protocol, own in settings_on(learner, corpus.name)
        }
        scores = [score for p, trials in by_protocol.items() for score in _scores(trials, p)]
        items = [trial for trials in by_protocol.values() for trial in trials]
        return Outcome(scores, items, {CHOICE: _preference(scores[0]), **Profile.of(learner).notes})

    children = Reference(ModelDetails("Children"), "human", [], {CHOICE: _NEW_OBJECT})
    return Benchmark(evaluate, corpus.fingerprint, table=_TABLE, references=[children])


def _trials(learner: Learner, corpus: Corpus, seed: int, protocol: str) -> Iterator[Trial]:
    labels = sorted({label for utterance in corpus.utterances for label in utterance.objects})
    word = _unused("dax", {word for utterance in corpus.utterances for word in utterance.words})
    new = _unused("dax", set(labels))
    last = Utterance((word,), (new,), recording="new word")
    blind = BlindCorpus(replace(corpus, utterances=[*corpus.utterances, last]), seed)
    *before, trial = blind.situations(Profile.of(learner))
    for place, label in enumerate(labels):
        # The sides alternate, and each trial has its own seed, as each would its own child.
        shown = (blind.ids[new], blind.ids[label])
        situations = [*before, replace(trial, objects=shown[:: -1 if place % 2 else 1])]
        learned = learner.learn(situations, seed * len(labels) + place)
        novel, familiar = (learned.scores.get((word, thing), 0.0) for thing in shown)
        yield {
            "protocol": protocol,
            "item": label,
            "new_object": 0.5 if math.isclose(novel, familiar) else float(novel > familiar),
            "one_trial": int((word, shown[0]) in learned.lexicon),
        }


def _unused(name: str, taken: set[str]) -> str:
    return _unused(f"{name}o", taken) if name in taken else name


def _scores(trials: Sequence[Trial], protocol: ScoringProtocol) -> Iterator[Score]:
    labels = tuple(str(trial["item"]) for trial in trials)
    for field in ("new_object", "one_trial"):
        ratio = Ratio(labels, tuple(float(t[field]) for t in trials), (1,) * len(trials), scale=100)
        yield with_interval(
            Score(f"{field}_pct", ratio.value, n=len(trials), protocol=protocol, ratios=(ratio,))
        )


def _preference(score: Score) -> str:
    if score.low is not None and score.low > 50:
        return _NEW_OBJECT
    return "the familiar object" if score.high is not None and score.high < 50 else "neither"
