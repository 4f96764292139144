"""CSV and TSV files."""

import csv
import re
from pathlib import Path

from harness_tasks.own_files.files import read_text
from harness_tasks.own_files.grid import Grid, Unreadable

_SEPARATORS = ",;\t|"
_LINE = re.compile(r".*\n|.+")
# Excel hides this line, so it has no row number.
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)


def readings(path: Path) -> list[Grid]:
    """The file under each separator that it may have. Its header will show which one it has."""
    text = read_text(path)
    if declared := _DECLARATION.match(text):
        return [_rows(text[declared.end() :], declared[1])]
    return [_rows(text, separator) for separator in _SEPARATORS]


def _rows(text: str, separator: str) -> Grid:
    lines = (match[0] for match in _LINE.finditer(text))
    # Strict, or a quotation mark left open would swallow the rows after it.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        try:
            yield next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            yield Unreadable(
                f"a cell's quotation marks don't pair up, or it is too long ({error}). Put the "
                "whole cell in quotation marks, and double those inside it"
            )
