"""The `harness` command."""

import io
import sys

import typer

from harness.commands.analyze import analyze
from harness.commands.check import check
from harness.commands.compare import compare, mistakes
from harness.commands.download import download
from harness.commands.listing import list_
from harness.commands.publish import publish
from harness.commands.run import run
from harness.commands.template import template
from harness.display import Display
from harness.errors import HarnessError, UsageError, cause_of
from harness.garbage import collect_seldom

app = typer.Typer(
    help="How child-like is a model's word knowledge?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(run)
app.command("list")(list_)
app.command()(analyze)
app.command()(compare)
app.command()(mistakes)
app.command()(publish)
app.command()(download)
app.command()(check)
app.command()(template)


def main() -> None:
    collect_seldom()
    # Users' words may be in any script, and a pipe on Windows takes only some.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except UsageError as error:
        display = Display()
        for line in f"Error: {error}".splitlines():
            display.warn(line)
        sys.exit(2)
    except (HarnessError, OSError) as error:
        Display().warn(f"Error: {cause_of(error)}")
        sys.exit(1)
