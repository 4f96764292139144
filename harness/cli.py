"""The `harness` command. Each command imports what it needs, so that start-up stays quick."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from harness.display import Display
from harness.errors import HarnessError, UsageError, cause_of
from harness.listing import Kind, print_listing
from harness.registry import load_registry
from harness.selection import ModelOptions, select

app = typer.Typer(
    help="How child-like is a model's word knowledge?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Models = Annotated[
    list[str] | None,
    Option(
        help="Names, families, globs, all, quick, hf:OWNER/NAME, st:NAME or folders, "
        "comma-separated.  [default: quick]"
    ),
]
Tasks = Annotated[list[str] | None, Option(help="Names, globs or all.  [default: all]")]
Data = Annotated[list[str] | None, Option(help="builtin, study or both.  [default: both]")]
Device = Annotated[str, Option(help="auto, cpu, cuda, cuda:N or mps.")]
Strict = Annotated[bool, Option("--strict", help="Exit with 1 if anything is unavailable.")]
TrustRemoteCode = Annotated[
    bool, Option("--trust-remote-code", help="Run Python code that comes with a checkpoint.")
]


@app.command()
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


@app.command("list")
def list_(
    kind: Annotated[Kind, Argument()] = "models",
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
) -> None:
    """List the installed models, tasks or plugins."""
    print_listing(load_registry(Display().warn), kind, as_json)


@app.command()
def download(
    models: Models = None, tasks: Tasks = None, data: Data = None, strict: Strict = False
) -> None:
    """Fetch data and models ahead of an offline run."""
    from harness.download import download

    display = Display()
    registry = load_registry(display.warn)
    selection = select(registry, models or "quick", tasks or "all", data, ModelOptions())
    raise typer.Exit(0 if download(selection, strict, display) else 1)


@app.command()
def check(
    name: Annotated[str, Argument(help="A model or a task, named as for `harness run`.")],
    device: Device = "auto",
    trust_remote_code: TrustRemoteCode = False,
) -> None:
    """Try a model or a task for common faults, and say what to fix."""
    from harness.checks import check

    options = ModelOptions(trust_remote_code=trust_remote_code)
    raise typer.Exit(0 if check(name, device, options) else 1)


def main() -> None:
    try:
        app()
    except (HarnessError, OSError) as error:
        Display().warn(f"Error: {cause_of(error)}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
