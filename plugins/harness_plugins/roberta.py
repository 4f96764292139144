"""RoBERTa, DistilRoBERTa and the MiniBERTas, which saw 1 million to 1 billion words."""

from harness import Model, hookimpl
from harness_plugins.hub_family import hub_family

_SIZES = {
    "distilbert/distilroberta-base": (82, 40),
    "FacebookAI/roberta-base": (125, 160),
    "FacebookAI/roberta-large": (355, 160),
    "nyu-mll/roberta-med-small-1M-2": (45, 0.005),
    "nyu-mll/roberta-base-10M-2": (125, 0.05),
    "nyu-mll/roberta-base-100M-2": (125, 0.5),
    "nyu-mll/roberta-base-1B-3": (125, 5),
}


@hookimpl
def harness_models() -> list[Model]:
    return hub_family("roberta", _SIZES)
