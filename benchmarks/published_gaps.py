"""Tries what could make Pursuit and propose-but-verify score as badly as their published rows."""

from collections.abc import Mapping

from harness import People, Settings
from harness_plugins.learners.incremental.base import IncrementalLearner
from harness_plugins.learners.incremental.propose_but_verify import ProposeButVerify
from harness_plugins.learners.incremental.pursuit import Pursuit
from harness_plugins.learners.indexed import IndexedCorpus
from harness_tasks.cross_situational.agreement import correlation, squared_error
from harness_tasks.cross_situational.choices import SimulatedCondition
from harness_tasks.cross_situational.conditions import Floats
from harness_tasks.cross_situational.cross_validation import predict
from harness_tasks.cross_situational.study_data import LINKED, load_study

ADULTS, _ = load_study()
HUMAN = {condition.name: condition.human for condition in ADULTS}


class LexiconOnly(IncrementalLearner):
    """Answers from a learner's lexicon, and guesses at the other words."""

    def __init__(self, learner: IncrementalLearner, threshold: float) -> None:
        self.learner, self.parameters, self.profile = learner, learner.parameters, learner.profile
        super().__init__(threshold)

    def train(self, corpus: IndexedCorpus, settings: Settings, count: int, seed: int) -> People:
        scores = self.learner.train(corpus, settings, count, seed).scores
        return People((scores > self.threshold).astype(float))


def report(name: str, model: Mapping[str, Floats]) -> None:
    error, (r,) = squared_error("sse", HUMAN, model), correlation("r", HUMAN, model)
    print(f"{name}: SSE {error.value:.1f}, r {r.value:.2f}", flush=True)


def main() -> None:
    for learner, thresholds in ((Pursuit(), (0.5, 0.8)), (ProposeButVerify(), (1,))):
        name = type(learner).__name__
        for threshold in thresholds:
            found = predict(LexiconOnly(learner, threshold), ADULTS, LINKED, [], 0)
            report(f"{name}, refitted, lexicon above {threshold}", found.held_out[0])
        fitted = predict(learner, ADULTS, LINKED, [], 0).fits[-1].settings
        for count in (2, 10, 100, 1000):
            model = {
                c.name: SimulatedCondition(learner, c, 0).sample(fitted, count) for c in ADULTS
            }
            report(f"{name}, fitted to all conditions, {count} people", model)


if __name__ == "__main__":
    main()
