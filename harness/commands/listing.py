"""`harness list`."""

from typing import Annotated

from typer import Argument, Option

from harness.display import Display
from harness.listing import Kind, print_listing
from harness.registry import load_registry


def list_(
    kind: Annotated[Kind, Argument()] = "models",
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
) -> None:
    """List the installed models, tasks or plugins."""
    print_listing(load_registry(Display().warn), kind, as_json)
