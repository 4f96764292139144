"""The leaderboard as one self-contained web page."""

from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from harness.reports.boards import Board, without_repeats
from harness.reports.escaping import printable
from harness.reports.grid import grid
from harness.reports.markdown import INTRODUCTION, TITLE
from harness.reports.pictures import pictures_of

_TEMPLATE = Path(__file__).with_name("index.html.jinja")
# Captions come with submitted result files, so they get no HTML and load nothing.
_CAPTIONS = MarkdownIt("commonmark", {"html": False}).disable("image")


def web_page(boards: Sequence[Board], folder: Path, marker: str) -> str:
    """The figures are read from `folder`."""
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    environment.filters |= {
        "markdown": lambda text: Markup(_CAPTIONS.render(text)),
        "printable": printable,
        "embedded": lambda path: b64encode((folder / path).read_bytes()).decode(),
    }
    return environment.from_string(_TEMPLATE.read_text(encoding="utf-8")).render(
        title=TITLE,
        introduction=INTRODUCTION,
        marker=Markup(marker),
        boards=without_repeats(boards),
        grid=grid,
        pictures_of=pictures_of,
    )
