"""`harness template`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from harness.display import Display
from harness.registry import load_registry
from harness.reports.escaping import printable
from harness.templates import write_templates


def template(
    folder: Annotated[Path, Argument(help="The folder to make, or to add to.")] = Path("my-data"),
) -> None:
    """Write a small working example of each kind of data that you can bring."""
    tasks = [offer.item for offer in load_registry(Display().warn).tasks.offers()]
    for line in write_templates(tasks, folder.expanduser()):
        print(printable(line))
