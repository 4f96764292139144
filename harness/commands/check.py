"""`harness check`."""

from typing import Annotated

import typer
from typer import Argument

from harness.commands.options import Device, TrustRemoteCode
from harness.selection import ModelOptions


def check(
    name: Annotated[str, Argument(help="A folder of your own data, a model or a task.")],
    device: Device = "auto",
    trust_remote_code: TrustRemoteCode = False,
) -> None:
    """Try your data, a model or a task for common faults, and say what to fix."""
    from harness.checks import check

    options = ModelOptions(trust_remote_code=trust_remote_code)
    raise typer.Exit(0 if check(name, device, options) else 1)
