"""Sizes as people write and read them."""

import re

from harness.errors import UsageError

# The rate in the study's own model table, where 100 million words are 0.5 GB.
BYTES_PER_WORD = 5

_PREFIXES = {"": 1.0, "k": 1e3, "m": 1e6, "g": 1e9, "b": 1e9, "t": 1e12}
_SIZE = re.compile(r"(\d*\.?\d+(?:e\d+)?)\s*(?:([kmgt])b|([kmbt]?)[\s-]*words)")


def parse_pretraining_gb(size: str | float) -> float:
    """Gigabytes of text, from `16GB`, `100M words`, or a Python number of gigabytes."""
    text = size if isinstance(size, str) else f"{size:.12f}GB"
    match = _SIZE.fullmatch(text.strip().lower())
    if not match or float(match[1]) == 0:
        raise UsageError(
            f"'{size}' is not a pretraining size. Write it like 16GB, 500MB or '100M words'."
        )
    number, byte_prefix, word_prefix = match.groups()
    unit = _PREFIXES[byte_prefix] if byte_prefix else _PREFIXES[word_prefix] * BYTES_PER_WORD
    return float(number) * unit / 1e9
