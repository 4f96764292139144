"""XLNet."""

from harness import Model, hookimpl
from harness_plugins.hub_family import hub_family

_SIZES = {
    "xlnet/xlnet-base-cased": (117, 126),
    "xlnet/xlnet-large-cased": (360, 126),
}


@hookimpl
def harness_models() -> list[Model]:
    return hub_family("xlnet", _SIZES)
