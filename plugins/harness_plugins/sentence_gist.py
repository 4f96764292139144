"""The "gist alone" baseline: a target is represented by its whole sentence's embedding."""

from pathlib import Path

from harness import Encoder, LoadContext, LocalWeights, Model, ModelScheme, Weights, hookimpl
from harness_plugins.locations import hub_weights, local_folder


def _build(reference: str, trust_remote_code: bool) -> Model:
    def load(context: LoadContext) -> Encoder:
        from harness_plugins.engine.gist import GistEncoder

        return GistEncoder(context, trust_remote_code)

    weights: Weights
    if Path(reference).expanduser().is_dir():
        reference, folder = local_folder(reference)
        weights = LocalWeights(folder)
    else:
        has_owner = "/" in reference.partition("@")[0]
        weights = hub_weights(reference if has_owner else f"sentence-transformers/{reference}")
    return Model(
        f"st:{reference}",
        load,
        "sentence-transformers",
        weights=weights,
        fingerprint=f"{trust_remote_code=}",
        whole_sentence=True,
    )


@hookimpl
def harness_models() -> list[ModelScheme]:
    return [ModelScheme("st", "NAME  a sentence-transformers model, by sentence gist", _build)]
