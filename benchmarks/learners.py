"""Times the intentional model, once compiled, on the real corpora and on ten times as much."""

import random
import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from multiprocessing import get_context
from statistics import median

from harness import Profile
from harness_plugins.learners.intentional.hypothesis import Settings
from harness_plugins.learners.intentional.learner import BLIND, ROLLINS, Intentional
from harness_tasks.lexicon.blinding import BlindCorpus
from harness_tasks.lexicon.corpus import Corpus
from harness_tasks.lexicon.simulator import simulate
from harness_tasks.lexicon.study_data import load_fernald_morikawa, load_rollins


def tenfold() -> Corpus:
    """Each copy's utterances gain a word from the corpus, so that repeats can't be merged."""
    corpus, chance = load_fernald_morikawa(), random.Random(0)
    tokens = [word for utterance in corpus.utterances for word in utterance.words]
    copies = [replace(u, words=(*u.words, chance.choice(tokens))) for u in [*corpus.utterances] * 9]
    return replace(corpus, utterances=[*corpus.utterances, *copies])


CASES: dict[str, tuple[Callable[[], Corpus], Settings, int]] = {
    "Rollins, the paper's settings": (load_rollins, ROLLINS, 10),
    "Fernald–Morikawa": (load_fernald_morikawa, BLIND, 3),
    "Ten times that": (tenfold, BLIND, 3),
    "Simulated": (partial(simulate, 4763), BLIND, 1),
    "Simulated, ten times as long": (partial(simulate, 47630), BLIND, 1),
}


def measure(case: str) -> str:
    load, settings, seeds = CASES[case]
    situations, learner = BlindCorpus(load(), 0).situations(Profile()), Intentional(settings)
    learner.learn(situations[:100], 0)
    seconds, scores = [], []
    for seed in range(seeds):
        started = time.perf_counter()
        scores.append(learner.learn(situations, seed).log_score or 0)
        seconds.append(time.perf_counter() - started)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    figures = f"{median(seconds):.2f} s | {max(seconds):.2f} s | {peak:.2f} GB | {min(scores):.2f}"
    return f"| {case} | {len(situations):,} | {seeds} | {figures} |"


def main() -> None:
    print("| Corpus | Situations | Seeds | Median | Slowest | Peak memory | Lowest log score |")
    print("| :-- | --: | --: | --: | --: | --: | --: |")
    # A process each, so that each has its own peak.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for line in pool.map(measure, CASES):
            print(line, flush=True)


if __name__ == "__main__":
    main()
