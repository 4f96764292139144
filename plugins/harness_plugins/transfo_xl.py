"""Transformer-XL on WikiText-103."""

from harness import Encoder, LoadContext, Model, hookimpl
from harness_plugins.hub_family import hub_family

_SIZES = {
    "transfo-xl/transfo-xl-wt103": (284, 0.4),
}

# This revision has the vocabulary as JSON, so nothing needs unpickling.
_REVISION = "40a186da79458c9f9de846edfaea79c412137f97"


def load(context: LoadContext) -> Encoder:
    from harness_plugins.engine.transfo_xl import load_transformer_xl

    return load_transformer_xl(context)


@hookimpl
def harness_models() -> list[Model]:
    return hub_family("transfo-xl", _SIZES, load, _REVISION)
