"""A model's training checkpoints, each known by its step."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from harness.errors import UsageError
from harness.models import Model, SeriesOfWeights
from harness.registry import Offer

_NUMBER = r"(\d+(?:\.\d+)?)([kmb](?![a-z]))?"
_MULTIPLES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9}


def checkpoints_of(offer: Offer[Model], patterns: Sequence[str]) -> dict[str, Offer[Model]]:
    """The model with each checkpoint's weights, by step and in order."""
    model = offer.item
    if not isinstance(model.weights, SeriesOfWeights):
        raise UsageError(
            f"--checkpoints needs a folder or a hub model, and {model.name} is neither."
        )
    series = model.weights.series(patterns)
    names: dict[str, str] = {}
    for name in sorted(series, key=lambda name: (_number(name) is None, _number(name), name)):
        number = _number(name)
        step = name if number is None else f"{number.normalize():f}"
        if names.setdefault(step, name) != name:
            raise UsageError(f"The checkpoints {names[step]} and {name} are both step {step}.")
    return {
        step: replace(offer, item=replace(model, weights=series[name]))
        for step, name in names.items()
    }


def _number(name: str) -> Decimal | None:
    """The number after `step` or `checkpoint`, or else the last one. A commit's hash has none."""
    text = name.lower()
    if re.fullmatch("(?=.*[a-f])[0-9a-f]{7,40}", text):
        return None
    found = re.findall(rf"(?:step|checkpoint)[-_=]?{_NUMBER}", text) or re.findall(_NUMBER, text)
    return Decimal(found[-1][0]) * _MULTIPLES[found[-1][1]] if found else None
