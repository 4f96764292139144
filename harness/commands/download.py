"""`harness download`."""

import typer

from harness.commands.options import Checkpoints, Data, Models, Prototypes, Strict, Tasks
from harness.display import Display
from harness.registry import load_registry
from harness.selection import ModelOptions, select, split_names
from harness.variants import VariantOptions


def download(
    models: Models = None,
    tasks: Tasks = None,
    data: Data = None,
    strict: Strict = False,
    checkpoints: Checkpoints = None,
    prototypes: Prototypes = None,
) -> None:
    """Fetch data and models ahead of an offline run."""
    from harness.download import download

    display = Display()
    registry = load_registry(display.warn)
    selection = select(registry, models or "quick", tasks or "all", data, ModelOptions())
    variants = VariantOptions(split_names(checkpoints or ()), prototypes=prototypes).variants(0)
    raise typer.Exit(0 if download(selection, variants, strict, display) else 1)
