"""CTRL. Its tokenizer has no offsets, so the engine finds the target word by word."""

from harness import Model, hookimpl
from harness_plugins.hub_family import hub_family

_SIZES = {
    "Salesforce/ctrl": (1630, 140),
}


@hookimpl
def harness_models() -> list[Model]:
    return hub_family("ctrl", _SIZES)
