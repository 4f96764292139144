"""Any hub model or local folder, with no code. A study family's checkpoint loads as it does."""

from functools import partial

from harness import Encoder, LoadContext, LocalWeights, Model, ModelScheme, Weights, hookimpl
from harness_plugins import elmo, t5, transfo_xl
from harness_plugins.locations import hub_weights, local_folder

_FAMILY_LOADERS = {"t5": t5.load, "transfo-xl": transfo_xl.load}


def _load(trust_remote_code: bool, context: LoadContext) -> Encoder:
    from harness_plugins.engine.checkpoint_json import read_json

    if any(context.folder.glob("*options.json")) and any(context.folder.glob("*.hdf5")):
        return elmo.load(context)
    config = read_json(context.folder / "config.json")
    if config.get("model_type") in _FAMILY_LOADERS and "auto_map" not in config:
        return _FAMILY_LOADERS[config["model_type"]](context)
    # Not before now: ELMo and Transformer-XL need not wait for transformers.
    from harness_plugins.engine.pretrained import load_pretrained

    return load_pretrained(context, trust_remote_code=trust_remote_code)


def _model(name: str, weights: Weights, trust_remote_code: bool) -> Model:
    load = partial(_load, trust_remote_code)
    return Model(name, load, weights=weights, fingerprint=f"{trust_remote_code=}")


def _from_hub(reference: str, trust_remote_code: bool) -> Model:
    return _model(f"hf:{reference}", hub_weights(reference), trust_remote_code)


def _from_folder(reference: str, trust_remote_code: bool) -> Model:
    name, folder = local_folder(reference)
    # Subfolders are left out: they hold a training run's other checkpoints.
    return _model(name, LocalWeights(folder, subfolders=False), trust_remote_code)


@hookimpl
def harness_models() -> list[ModelScheme]:
    return [
        ModelScheme("hf", "OWNER/NAME[@REVISION]  a model on the Hugging Face hub", _from_hub),
        ModelScheme("folder", "PATH, or just PATH  a local checkpoint", _from_folder),
    ]
