"""ELMo, as AllenNLP released it. No checksum is known, so its downloaded bytes identify it."""

from harness import Encoder, LoadContext, Model, RemoteFolder, hookimpl

_RELEASE = "2x4096_512_2048cnn_2xhighway"


def load(context: LoadContext) -> Encoder:
    from harness_plugins.engine.elmo import load_elmo

    return load_elmo(context)


@hookimpl
def harness_models() -> list[Model]:
    weights = RemoteFolder(
        f"models/elmo/{_RELEASE}",
        {f"elmo_{_RELEASE}_options.json": None, f"elmo_{_RELEASE}_weights.hdf5": None},
        host="https://allennlp.s3.amazonaws.com",
    )
    return [Model("elmo", load, "elmo", million_parameters=93, pretraining_gb=4.2, weights=weights)]
