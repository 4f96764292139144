"""BERT and DistilBERT."""

from harness import Model, hookimpl
from harness_plugins.hub_family import hub_family

_SIZES = {
    "distilbert/distilbert-base-uncased": (66, 16),
    "google-bert/bert-base-uncased": (110, 16),
    "google-bert/bert-large-uncased": (340, 16),
    "google-bert/bert-large-uncased-whole-word-masking": (340, 16),
}


@hookimpl
def harness_models() -> list[Model]:
    return hub_family("bert", _SIZES)
