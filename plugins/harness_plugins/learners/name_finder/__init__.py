"""The project's own lexicon learner, with and without each of social cues and word vectors."""

from functools import partial

from harness import Learner, LoadContext, Model, hookimpl

ENCODER = "distilbert-base-uncased"


def _load(uses_cues: bool, context: LoadContext) -> Learner:
    from harness_plugins.learners.name_finder.learner import NameFinder

    return NameFinder(uses_cues, context.encoder)


@hookimpl
def harness_models() -> list[Model]:
    return [
        Model(
            "name-finder" + "-cues" * uses_cues + "-vectors" * uses_vectors,
            partial(_load, uses_cues),
            family="log-linear",
            fingerprint="no weights",
            groups=("quick", "learners"),
            protocol=Learner,
            needs=ENCODER if uses_vectors else None,
        )
        for uses_vectors in (False, True)
        for uses_cues in (False, True)
    ]
