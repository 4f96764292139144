"""The format of the files under `records/`, from which the whole leaderboard is made."""

from datetime import datetime
from typing import ClassVar, Literal

from pydantic import BaseModel, ConfigDict

from harness.identity import ModelIdentity, TaskIdentity
from harness.models import ModelDetails
from harness.scores import Score
from harness.tables import Table
from harness.tasks import Reference

# Format 1 lacks only fields that have defaults, so it opens unchanged.
FORMAT_VERSION = 2


class Record(BaseModel):
    # Plugins' dataclasses are checked too, so that what is written can be read back.
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, revalidate_instances="always")
    folder: ClassVar[str]

    format_version: int = FORMAT_VERSION

    def key(self) -> tuple[object, ...]:
        """A record replaces the one with the same key."""
        raise NotImplementedError


class Result(Record):
    """One model on one task and data set."""

    folder = "results"

    model: ModelIdentity
    task: TaskIdentity
    counted_million_parameters: float | None
    device: str
    dtype: str | None
    seconds: float
    finished: datetime
    scores: list[Score]
    items: list[dict[str, str | int | float]]
    notes: dict[str, str] = {}
    # The fingerprint of the data under the variant's settings, where it has any.
    varied_data: str = ""
    # Where layers were chosen. It tells a later sweep what it consists of, with no model loaded.
    state_count: int | None = None

    def key(self) -> tuple[object, ...]:
        return self.key_of(self.model, self.task)

    @staticmethod
    def key_of(model: ModelIdentity, task: TaskIdentity) -> tuple[object, ...]:
        return (model.name, task.data, task.name, model, task)


class ModelCard(Record):
    """What a name and variant last stood for. Only results with this identity fill its row."""

    folder = "models"

    identity: ModelIdentity
    details: ModelDetails

    def key(self) -> tuple[object, ...]:
        return tuple(filter(None, (self.identity.name, self.identity.variant)))


class TaskCard(Record):
    """A task as it last ran on a data set, with its table and the figures from elsewhere."""

    folder = "tasks"

    identity: TaskIdentity
    description: str
    table: Table | None
    references: list[Reference]

    def key(self) -> tuple[object, ...]:
        return (self.identity.data, self.identity.name)


class Problem(Record):
    """Why there is no result. An empty model, task or data means all of them.

    An empty variant means the defaults, and one without its seed means every seed.
    """

    folder = "problems"

    status: Literal["unavailable", "failed", "not applicable", "out of date"]
    cause: str
    model: str = ""
    task: str = ""
    data: str = ""
    variant: str = ""

    def key(self) -> tuple[object, ...]:
        return (self.model, self.data, self.task, *filter(None, [self.variant]))
