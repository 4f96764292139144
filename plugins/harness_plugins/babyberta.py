"""BabyBERTa (Huebner et al. 2021): the study's four checkpoints, which are not the hub's."""

from harness import Model, RemoteFolder, hookimpl
from harness_plugins.hub_family import load_standard

_SAVED_MODELS = "phueb/BabyBERTa/050688b914afd998d44e5101dbecf9e2d0ff7acc/saved_models"

_SHARED_FILES = {
    "config.json": "5cf3e98d86bb3fb830c7bbc3eeb140e76e880c81104db2f15375305628c23701",
    "tokenizer.json": "a2e8478dd87a3e4d0d39c77e039c2c56261f001a9fb81a1431393f299d4b1830",
}

# The folder (misspelling and all), the GB of pretraining, and the git blob id of the weights.
_CHECKPOINTS = {
    "ao-childes": ("AO-CHILDES", 0.02, "5cf8e35548e50c2ec4de7e4a4a03184fd164ad5b"),
    "ao-newsela": ("AO-Newsela", 0.02, "b66a141e6ad195741380658ecefafff343ebdd91"),
    "wikipedia-1": ("Wikipedia-1", 0.02, "d951b44a92b0089c9b1fe28af2fb62d97437b5e7"),
    "ao-childes-ao-newsela-wikipedia-1": (
        "AO-CHILDES+AO-Newselsa+Wikipedia-1",
        0.06,
        "8c103dd84af85b958b74e605d64eca152355d384",
    ),
}


@hookimpl
def harness_models() -> list[Model]:
    return [
        Model(
            f"babyberta-{name}",
            load_standard,
            "babyberta",
            million_parameters=8,
            pretraining_gb=pretraining_gb,
            weights=RemoteFolder(
                f"{_SAVED_MODELS}/BabyBERTa_{folder}", {**_SHARED_FILES, "pytorch_model.bin": blob}
            ),
        )
        for name, (folder, pretraining_gb, blob) in _CHECKPOINTS.items()
    ]
