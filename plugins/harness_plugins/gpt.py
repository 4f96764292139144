"""GPT, GPT-2 and DistilGPT2."""

from harness import Model, hookimpl
from harness_plugins.hub_family import hub_family

_SIZES = {
    "distilbert/distilgpt2": (82, 40),
    "openai-community/openai-gpt": (116, 3),
    "openai-community/gpt2": (124, 40),
    "openai-community/gpt2-medium": (355, 40),
    "openai-community/gpt2-large": (774, 40),
    "openai-community/gpt2-xl": (1558, 40),
}


@hookimpl
def harness_models() -> list[Model]:
    return hub_family("gpt", _SIZES)
