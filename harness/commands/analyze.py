"""`harness analyze`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from harness.analysis.interface import Source


def analyze(
    source: Annotated[
        Source, Option(help="The published figures, your measured results, or all of them.")
    ] = "all",
    results: Annotated[
        Path | None, Option(help="The --out folder of `harness run`.  [default: results]")
    ] = None,
    out: Annotated[
        Path | None, Option(help="The folder for tables and figures.  [default: RESULTS/analysis]")
    ] = None,
) -> None:
    """Fit the study's regressions and draw its figures, with your models in them."""
    from harness.analysis import api

    raise typer.Exit(0 if api.analyze(results, out, source=source).ok else 1)
