"""Draws a chart once, and saves it as PNG and PDF."""

from io import BytesIO

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, get_font

from harness.analysis.interface import Chart
from harness.reports.escaping import printable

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


def render(chart: Chart) -> dict[str, bytes]:
    """The files' contents by their suffix."""
    png, pdf = BytesIO(), BytesIO()
    with matplotlib.style.context(["default", _STYLE]):
        figure = Figure(layout="constrained")
        chart.draw(figure)
        figure.savefig(png, format="png", dpi=200)
        # The layout is known by now, and finding it costs as much as drawing.
        figure.set_layout_engine(None)
        # Without a date, the same results give the same bytes.
        figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    return {"png": png.getvalue(), "pdf": pdf.getvalue()}
