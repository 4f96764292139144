"""Chooses the blind settings of the 2009 learners and of the encoders' readout.

It sees builtin and three simulated corpora, and never Rollins or Fernald–Morikawa. A setting's
merit is its lexicon F: half on builtin, and half the mean on the simulator.
"""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import product
from statistics import fmean
from typing import TypeVar, cast

from harness import Encoder, Learner, LoadContext, Profile
from harness.encoding import SharedEncoder
from harness.loading import load_model, weights_folder
from harness.registry import load_registry
from harness_plugins.learners.association import MEASURES, Thresholded
from harness_plugins.learners.intentional.hypothesis import Settings
from harness_plugins.learners.intentional.learner import BLIND, Intentional
from harness_plugins.learners.intentional.search import KAPPAS
from harness_tasks.lexicon import readout
from harness_tasks.lexicon.blinding import BlindCorpus
from harness_tasks.lexicon.builtin_data import load_builtin
from harness_tasks.lexicon.corpus import Corpus
from harness_tasks.lexicon.scoring import CUTS, lexicon_tally
from harness_tasks.lexicon.simulator import simulate

T = TypeVar("T")

BUILTIN = load_builtin()
SIMULATED = [simulate(700, seed) for seed in range(3)]
ALPHAS = (2, 3, 5, 7, 10, 14, 20)


def lexicon_f(learner: Learner, corpus: Corpus) -> float:
    blind = BlindCorpus(corpus, 0)
    lexicon = blind.named(learner.learn(blind.situations(Profile()), 0).lexicon)
    return lexicon_tally(corpus, lexicon).ratios()["f"].value


def merit(learner: Learner) -> float:
    return (lexicon_f(learner, BUILTIN) + fmean(lexicon_f(learner, c) for c in SIMULATED)) / 2


def report(name: str, settings: Iterable[T], rate: Callable[[T], float]) -> None:
    rated = [(rate(setting), setting) for setting in settings]
    value, best = max(rated, key=lambda pair: pair[0])
    print(f"{name}: {best} (F {value:.3f}, the best of {len(rated)})", flush=True)


def load_encoder(name: str) -> Encoder:
    model = load_registry(print).models[name].item
    with weights_folder(model.weights.locate() if model.weights else None) as folder:
        return SharedEncoder(cast(Encoder, load_model(model, LoadContext(folder, "cpu", 0))))


def main() -> None:
    def cut_merit(name: str, cut: float) -> float:
        return merit(Thresholded(MEASURES[name], cut))

    for name in MEASURES:
        report(name, CUTS, partial(cut_merit, name))
    grid = [Settings(*s) for s in product(ALPHAS, (0.05, 0.1, 0.2, 0.3, 0.5), KAPPAS)]
    report("intentional", grid, lambda settings: merit(Intentional(settings)))
    report(
        "intentional-one-parameter",
        ALPHAS,
        lambda alpha: merit(Intentional(Settings(alpha, BLIND.gamma, BLIND.kappa), True)),
    )
    # The simulator's words mean nothing to an encoder.
    encoders = [load_encoder(name) for name in ("distilbert-base-uncased", "distilgpt2")]
    report(
        "readout",
        (readout.Settings(*s) for s in product((1, 1.25, 1.5, 2), (0.5, 1), (0.25, 0.5, 1, 1.5))),
        lambda settings: fmean(lexicon_f(readout.Readout(e, settings), BUILTIN) for e in encoders),
    )


if __name__ == "__main__":
    main()
