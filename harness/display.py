"""Messages and progress on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import (
    BarColumn,
    Progress,
    TaskProgressColumn,
    TextColumn,
    TimeRemainingColumn,
)
from rich.text import Text

from harness.reports.escaping import printable


class Display:
    def __init__(self, quiet: bool = False) -> None:
        self._console = Console(stderr=True)
        self._quiet = quiet
        self._warned: set[str] = set()
        self._bars: Progress | None = None

    def say(self, message: str) -> None:
        if not self._quiet:
            self._print(message, "")

    def warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self._print(message, "yellow")

    @contextmanager
    def progress(self, label: str) -> Iterator[Callable[[float], None]]:
        """A bar with the time left. The callback takes the share done. Bars may overlap in time."""
        bars = self._bars = self._bars or Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TaskProgressColumn(),
            TimeRemainingColumn(elapsed_when_finished=True),
            console=self._console,
            disable=self._quiet,
        )
        bars.start()
        bar = bars.add_task(printable(label), total=1)
        try:
            yield lambda share: bars.update(bar, completed=share)
        finally:
            if len(bars.tasks) > 1:
                bars.remove_task(bar)
            else:
                bars.stop()
                self._bars = None

    def _print(self, message: str, style: str) -> None:
        self._console.print(Text(printable(message), style), soft_wrap=True)
