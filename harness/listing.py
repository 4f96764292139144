"""What `harness list` shows: a whole line per entry, so that it can be searched."""

import json
from dataclasses import asdict
from typing import Literal

from harness.registry import Registry
from harness.reports.escaping import printable

Kind = Literal["models", "tasks", "plugins"]

_HEADINGS = {"million_parameters": "size", "pretraining_gb": "GB"}


def print_listing(registry: Registry, kind: Kind, as_json: bool) -> None:
    rows = _rows(registry, kind)
    if as_json:
        print(json.dumps(rows, indent=2))
        return
    lines = [[_HEADINGS.get(field, field) for field in row] for row in rows[:1]]
    lines += [[printable(_cell(value)) for value in row.values()] for row in rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())
    if kind == "models":
        print("\nSize is in millions of parameters, and GB is pretraining text. Other models:")
        for offer in registry.schemes.offers():
            print(printable(f"  {offer.item.prefix}:{offer.item.description}"))


def _rows(registry: Registry, kind: Kind) -> list[dict[str, object]]:
    if kind == "plugins":
        return [asdict(plugin) for plugin in registry.plugins]
    if kind == "tasks":
        tasks = [offer.item for offer in registry.tasks.offers()]
        return [{"name": t.name, "data": t.data, "description": t.description} for t in tasks]
    models = sorted((offer.item for offer in registry.models.offers()), key=lambda m: m.family)
    return [{**asdict(model.details), "groups": model.groups} for model in models]


def _cell(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(value)
    return "" if value is None else str(value)
