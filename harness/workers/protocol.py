"""What the runner asks of its workers, and what it hears from them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from harness.problems import Setback
from harness.records import Result
from harness.workers.parcel import Parcel


@dataclass(frozen=True)
class Progress:
    label: str
    share: float


@dataclass(frozen=True)
class Ended:
    """A job's last event. `error` stopped whatever it had not answered."""

    error: BaseException | None = None


Event = Progress | Result | Setback | Ended


class Workers(Protocol):
    """Nothing is started before it is needed."""

    @property
    def share_disk(self) -> bool:
        """Whether a path means the same to them as to the runner."""

    def capacity(self) -> int:
        """How many jobs can run at once."""

    def start(self, parcel: Parcel, post: Callable[[Event], None]) -> None:
        """Return at once, and post the job's events from any thread."""

    def close(self) -> None:
        """Stop whatever still runs."""
