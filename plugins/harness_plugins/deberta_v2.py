"""DeBERTa v2."""

from harness import Model, hookimpl
from harness_plugins.hub_family import hub_family

_SIZES = {
    "microsoft/deberta-v2-xlarge": (900, 160),
    "microsoft/deberta-v2-xxlarge": (1500, 160),
}


@hookimpl
def harness_models() -> list[Model]:
    return hub_family("deberta-v2", _SIZES)
