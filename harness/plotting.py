"""The house style for figures."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, get_font

from harness.reports.escaping import printable

# Okabe and Ito's colours, without the yellow that is lost on white, and with a grey.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#666666")
# An odd number, so that a shape comes back with the other fill.
_SHAPES = ("o", "s", "^", "D", "v", "P", "X", "<", ">")

# matplotlib ships this font, so figures look the same everywhere.
_FONT = "DejaVu Sans"
_STYLE = {
    "font.family": _FONT,
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    # Publishers refuse the default, Type 3 fonts.
    "pdf.fonttype": 42,
}


def plot_text(text: str) -> str:
    """Text that matplotlib shows as it is, with an escape for each character that it can't draw."""
    font = get_font(findfont(_FONT))
    shown = (c if font.get_char_index(ord(c)) else ascii(c)[1:-1] for c in printable(text))
    return "".join(shown).replace("$", r"\$")


@contextmanager
def styled_figure() -> Iterator[Figure]:
    with matplotlib.style.context(["default", _STYLE]):
        yield Figure(layout="constrained")


def plot_mark(number: int) -> dict[str, Any]:
    """The style of the nth series, told apart by shape and fill as well as colour."""
    colour = _COLOURS[number % len(_COLOURS)]
    return {
        "marker": _SHAPES[number % len(_SHAPES)],
        "color": colour,
        # Neighbours often coincide, and a hollow one hides nothing.
        "markerfacecolor": "none" if number % 2 else colour,
        "zorder": 3 + number % 2,
    }
