"""Sizes far above real use, past which a file is refused."""

from harness import UsageError

FILE_BYTES = 100_000_000
UNPACKED_BYTES = 250_000_000
# As many as a spreadsheet has.
ROWS = 1_048_576
COLUMNS = 16_384
CELLS = 20_000_000
TABLE_CHARACTERS = 100_000_000
CELL_CHARACTERS = 10_000
# The header must be among this many first rows.
HEADER_ROWS = 50


def require_within(limit: int, size: int, unit: str, origin: str) -> None:
    if size > limit:
        raise UsageError(f"{origin}: it is over the limit of {limit:,} {unit}")
