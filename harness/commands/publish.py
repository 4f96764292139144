"""`harness publish`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from harness.display import Display
from harness.errors import UsageError


def publish(
    results: Annotated[
        list[Path] | None, Argument(help="Result folders, or files in them.  [default: results]")
    ] = None,
    out: Annotated[Path, Option(help="The leaderboard's folder.")] = Path("leaderboard"),
    data: Annotated[str, Option(help="The data sets to publish, by name.")] = "builtin,study",
    replace: Annotated[
        bool, Option("--replace", help="Let new results push out ones that they don't match.")
    ] = False,
    check: Annotated[
        bool, Option("--check", help="Change nothing; fail on a bad file or a stale table.")
    ] = False,
) -> None:
    """Merge results into a leaderboard, and rebuild its README.md and index.html."""
    from harness import publishing

    if not check:
        publishing.publish(results or None, out, data=data, replace=replace)
        return
    if results:
        raise UsageError("--check merges nothing. Name the leaderboard with --out.")
    display = Display()
    faults = publishing.check_published(out)
    for fault in faults:
        display.warn(fault)
    if faults:
        raise typer.Exit(1)
    display.say(f"{out} is valid and up to date.")
