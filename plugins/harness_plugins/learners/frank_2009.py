"""The intentional model of Frank, Goodman & Tenenbaum (2009), and the rivals in that paper."""

from functools import partial

from harness import Learner, LoadContext, Model, ProbabilisticLearner, hookimpl

# The share of the highest score above which a pair is learned. See benchmarks/tuning.py.
CUTS = {
    "association-frequency": 0.15,
    "object-given-word": 0.5,
    "word-given-object": 0.26,
    "mutual-information": 0.28,
    "ibm1-object-given-word": 0.88,
    "ibm1-word-given-object": 0.38,
}


def _load_rival(name: str, context: LoadContext) -> Learner:
    from harness_plugins.learners.association import MEASURES, Thresholded

    return Thresholded(MEASURES[name], CUTS[name])


def _load_intentional(fits_itself: bool, context: LoadContext) -> Learner:
    from harness_plugins.learners.intentional.learner import default_learner

    return default_learner(fits_itself)


@hookimpl
def harness_models() -> list[Model]:
    learner = partial(Model, fingerprint="no weights", groups=("quick", "learners"))
    intentional = partial(learner, family="bayesian", protocol=ProbabilisticLearner)
    return [
        *(
            learner(
                name,
                partial(_load_rival, name),
                family="translation" if name.startswith("ibm1") else "co-occurrence",
                protocol=Learner,
            )
            for name in CUTS
        ),
        intentional("intentional", partial(_load_intentional, False)),
        intentional("intentional-one-parameter", partial(_load_intentional, True)),
    ]
