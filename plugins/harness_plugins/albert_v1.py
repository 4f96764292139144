"""ALBERT, first release."""

from harness import Model, hookimpl
from harness_plugins.hub_family import hub_family

_SIZES = {
    "albert/albert-base-v1": (11, 16),
    "albert/albert-large-v1": (17, 16),
    "albert/albert-xlarge-v1": (58, 16),
    "albert/albert-xxlarge-v1": (223, 16),
}


@hookimpl
def harness_models() -> list[Model]:
    return hub_family("albert-v1", _SIZES)
