"""What the families on the Hugging Face hub have in common."""

from collections.abc import Callable, Mapping

from harness import Encoder, HubWeights, LoadContext, Model

_QUICK = ("distilbert-base-uncased", "distilgpt2")


def load_standard(context: LoadContext) -> Encoder:
    from harness_plugins.engine.pretrained import load_pretrained

    return load_pretrained(context)


def hub_family(
    family: str,
    sizes: Mapping[str, tuple[float, float]],
    load: Callable[[LoadContext], Encoder] = load_standard,
    revision: str = "main",
) -> list[Model]:
    """`sizes` gives each repository the study's millions of parameters and GB of pretraining."""
    return [
        Model(
            name := repository.partition("/")[2],
            load,
            family,
            million_parameters,
            pretraining_gb,
            HubWeights(repository, revision),
            groups=("quick",) if name in _QUICK else (),
        )
        for repository, (million_parameters, pretraining_gb) in sizes.items()
    ]
