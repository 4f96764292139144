"""ALBERT, second release."""

from harness import Model, hookimpl
from harness_plugins.hub_family import hub_family

_SIZES = {
    "albert/albert-base-v2": (11, 16),
    "albert/albert-large-v2": (17, 16),
    "albert/albert-xlarge-v2": (58, 16),
    "albert/albert-xxlarge-v2": (223, 16),
}


@hookimpl
def harness_models() -> list[Model]:
    return hub_family("albert-v2", _SIZES)
