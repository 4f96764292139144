"""`harness run`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from harness.commands.options import (
    Checkpoints,
    Data,
    Device,
    Models,
    Prototypes,
    Strict,
    Tasks,
    TrustRemoteCode,
)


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
    layers: Annotated[
        list[str] | None,
        Option(help="A variant: the hidden state 3, the sum 9+10, each of 3,6, or each of all."),
    ] = None,
    random_weights: Annotated[
        bool, Option("--random-weights", help="A variant: the untrained model, over seeds.")
    ] = False,
    dtype: Annotated[str, Option(help="float32, or the variant bfloat16.")] = "float32",
    checkpoints: Checkpoints = None,
    prototypes: Prototypes = None,
    sentences_per_sense: Annotated[
        int | None, Option(help="A variant: at most this many examples of a sense, over seeds.")
    ] = None,
    seeds: Annotated[
        int | None, Option(help="How many seeds a variant gets, from --seed on.  [default: 10]")
    ] = None,
    workers: Annotated[
        int | None, Option(help="Run this many models at once, on a local Dask cluster.")
    ] = None,
    scheduler: Annotated[str | None, Option(help="The address of a Dask scheduler to use.")] = None,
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
        layers=layers or None,
        random_weights=random_weights,
        dtype=dtype,
        checkpoints=checkpoints or (),
        prototypes=prototypes,
        sentences_per_sense=sentences_per_sense,
        seeds=seeds,
        workers=workers,
        scheduler=scheduler,
    )
    raise typer.Exit(0 if finished.ok else 1)
