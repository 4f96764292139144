"""`harness run`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from harness.commands.options import Data, Device, Models, Strict, Tasks, TrustRemoteCode


def run(
    models: Models = None,
    tasks: Tasks = None,
    data: Data = None,
    out: Annotated[Path, Option(help="The folder for results and leaderboard.")] = Path("results"),
    device: Device = "auto",
    seed: Annotated[int, Option(help="For models and tasks that draw random numbers.")] = 0,
    strict: Strict = False,
    name: Annotated[str | None, Option(help="The leaderboard name of your own model.")] = None,
    pretraining: Annotated[
        str | None, Option(help="Your own model's pretraining size: 16GB, or '100M words'.")
    ] = None,
    trust_remote_code: TrustRemoteCode = False,
    delete_weights: Annotated[
        bool, Option("--delete-weights", help="Keep none of the weights that this run downloads.")
    ] = False,
) -> None:
    """Run models on tasks, and write the leaderboard."""
    from harness import api

    finished = api.run(
        models or "quick",
        tasks or "all",
        data,
        out,
        device=device,
        seed=seed,
        strict=strict,
        name=name,
        pretraining=pretraining,
        trust_remote_code=trust_remote_code,
        delete_weights=delete_weights,
    )
    raise typer.Exit(0 if finished.ok else 1)
