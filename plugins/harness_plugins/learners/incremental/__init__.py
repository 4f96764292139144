"""Learners that take one situation at a time, as people do, and can be fitted to people."""

from functools import partial
from importlib import import_module

from harness import Learner, LoadContext, Model, hookimpl

# Each one's family, module and class. The modules need numba, which listing must not wait for.
_LEARNERS = {
    "fazly": ("associative", "fazly", "Fazly"),
    "familiarity-uncertainty": ("associative", "familiarity", "FamiliarityUncertainty"),
    "familiarity-uncertainty-sampling": ("associative", "familiarity", "Sampling"),
    "match-and-prune": ("associative", "match_and_prune", "MatchAndPrune"),
    "pursuit": ("hypothesis testing", "pursuit", "Pursuit"),
    "propose-but-verify": ("hypothesis testing", "propose_but_verify", "ProposeButVerify"),
}


def _load(module: str, class_name: str, context: LoadContext) -> object:
    return getattr(import_module(f"{__name__}.{module}"), class_name)()


@hookimpl
def harness_models() -> list[Model]:
    return [
        Model(
            name,
            partial(_load, module, class_name),
            family=family,
            fingerprint="no weights",
            protocol=Learner,
            groups=("quick", "learners"),
        )
        for name, (family, module, class_name) in _LEARNERS.items()
    ]
