"""Draws a chart once, and saves it as PNG and PDF."""

from io import BytesIO

from harness.analysis.interface import Chart
from harness.plotting import styled_figure


def render(chart: Chart) -> dict[str, bytes]:
    """The files' contents by their suffix."""
    png, pdf = BytesIO(), BytesIO()
    with styled_figure() as figure:
        chart.draw(figure)
        figure.savefig(png, format="png", dpi=200)
        # The layout is known by now, and finding it costs as much as drawing.
        figure.set_layout_engine(None)
        # Without a date, the same results give the same bytes.
        figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    return {"png": png.getvalue(), "pdf": pdf.getvalue()}
