"""DeBERTa."""

from harness import Model, hookimpl
from harness_plugins.hub_family import hub_family

_SIZES = {
    "microsoft/deberta-base": (140, 80),
    "microsoft/deberta-large": (400, 80),
    "microsoft/deberta-xlarge": (750, 80),
}


@hookimpl
def harness_models() -> list[Model]:
    return hub_family("deberta", _SIZES)
