"""Gathers what is wrong with a user's files, so that one message lists it all."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from harness import HarnessError, UnavailableError, UsageError

_PLACE = re.compile(r"(.*?)(?:, (?:row|line) (\d+))?: ")


class Faults:
    def __init__(self) -> None:
        self._lines: dict[str, None] = {}

    def __len__(self) -> int:
        return len(self._lines)

    def add(self, origin: str, cause: str) -> None:
        self._lines[f"{origin}: {cause}"] = None

    def note(self, error: HarnessError) -> None:
        self._lines.update(dict.fromkeys(str(error).splitlines()))

    @contextmanager
    def gathering(self) -> Iterator[None]:
        """Notes the block's fault, and goes on after the block."""
        try:
            yield
        except UnavailableError:
            raise
        except HarnessError as error:
            self.note(error)

    def refuse(self) -> None:
        """Raise `UsageError` with a line for each fault, by file and row, if there is any."""
        if self._lines:
            raise UsageError("\n".join(sorted(self._lines, key=_place)))


def _place(line: str) -> tuple[str, int]:
    match = _PLACE.match(line)
    return (match[1], int(match[2] or 0)) if match else (line, 0)
