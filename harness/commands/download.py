"""`harness download`."""

import typer

from harness.commands.options import Data, Models, Strict, Tasks
from harness.display import Display
from harness.registry import load_registry
from harness.selection import ModelOptions, select


def download(
    models: Models = None, tasks: Tasks = None, data: Data = None, strict: Strict = False
) -> None:
    """Fetch data and models ahead of an offline run."""
    from harness.download import download

    display = Display()
    registry = load_registry(display.warn)
    selection = select(registry, models or "quick", tasks or "all", data, ModelOptions())
    raise typer.Exit(0 if download(selection, strict, display) else 1)
