"""A table as Markdown, as LaTeX, and for the terminal."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd
from pandas.api.types import is_bool_dtype, is_float_dtype, is_numeric_dtype
from rich.cells import cell_len

from harness.analysis.interface import Sheet
from harness.reports.escaping import markdown_text, printable

_LATEX = str.maketrans(
    {
        **{character: f"\\{character}" for character in "#$%&_{}"},
        # After the `\\` that ends a row, these would be read as its options.
        **{character: f"{{{character}}}" for character in "[*"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
        "×": r"$\times$",
        "−": "$-$",
    }
)


@dataclass(frozen=True)
class _Column:
    heading: str
    cells: list[str]
    numeric: bool


def markdown_table(sheet: Sheet) -> str:
    columns = _columns(sheet)
    heading, *rows = _rows(columns, lambda text, column: markdown_text(text))
    rule = ["--:" if column.numeric else ":--" for column in columns]
    return "\n".join(f"| {' | '.join(row)} |" for row in [heading, rule, *rows])


def latex_table(sheet: Sheet) -> str:
    """A bare `tabular`, so that the paper chooses the float and the caption."""

    def cell(text: str, column: _Column) -> str:
        if column.numeric and text.startswith("-"):
            text = f"−{text[1:]}"
        # Twice, for runs of three hyphens, which would otherwise join into a dash.
        return printable(text).translate(_LATEX).replace("--", "-{}-").replace("--", "-{}-")

    columns = _columns(sheet)
    heading, *rows = (rf"{' & '.join(row)} \\" for row in _rows(columns, cell))
    alignment = "".join("r" if column.numeric else "l" for column in columns)
    return "\n".join(
        [
            f"% {printable(sheet.title)}. {printable(sheet.caption)}",
            r"% Needs \usepackage{booktabs}.",
            rf"\begin{{tabular}}{{{alignment}}}",
            *(r"\toprule", heading, r"\midrule", *rows, r"\bottomrule"),
            r"\end{tabular}",
        ]
    )


def terminal_table(sheet: Sheet) -> str:
    """Whole lines, so that a narrow terminal wraps them and cuts no figure."""
    columns = _columns(sheet)
    rows = _rows(columns, lambda text, column: printable(text))
    widths = [max(map(cell_len, cells)) for cells in zip(*rows, strict=True)]

    def padded(text: str, column: _Column, width: int) -> str:
        space = " " * (width - cell_len(text))
        return space + text if column.numeric else text + space

    lines = ["  ".join(map(padded, row, columns, widths)).rstrip() for row in rows]
    return "\n".join([printable(sheet.title), *lines])


def _columns(sheet: Sheet) -> list[_Column]:
    columns = []
    for name, values in sheet.frame.items():
        default = "{:z.2f}".format if is_float_dtype(values) else str
        show = sheet.formats.get(str(name), default)
        cells = ["" if pd.isna(value) else show(value) for value in values]
        numeric = is_numeric_dtype(values) and not is_bool_dtype(values)
        columns.append(_Column(str(name).replace("_", " "), cells, numeric))
    return columns


def _rows(columns: list[_Column], escape: Callable[[str, _Column], str]) -> list[tuple[str, ...]]:
    """The headings, then the body."""
    texts = [[escape(text, c) for text in (c.heading, *c.cells)] for c in columns]
    return list(zip(*texts, strict=True))
