"""DeBERTa v3."""

from harness import Model, hookimpl
from harness_plugins.hub_family import hub_family

_SIZES = {
    "microsoft/deberta-v3-small": (141, 160),
    "microsoft/deberta-v3-base": (184, 160),
    "microsoft/deberta-v3-large": (434, 160),
}


@hookimpl
def harness_models() -> list[Model]:
    return hub_family("deberta-v3", _SIZES)
