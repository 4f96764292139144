"""`harness publish`: merges results into a leaderboard, rebuilds it, and checks it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NoReturn

from harness.display import Display
from harness.errors import UsageError
from harness.files import write_text
from harness.models import ModelDetails
from harness.problems import describe
from harness.records import ModelCard, Result, TaskCard
from harness.reports.entries import current_results
from harness.reports.html import web_page
from harness.reports.output import (
    Reports,
    claim_folder,
    is_drawn,
    leftovers,
    write_reports,
)
from harness.selection import Names, split_names
from harness.store import Store

MARKER = "<!-- Written by `harness publish` from the files in records/. Do not edit it. -->"
WEB_PAGE = "index.html"
# Users' own data may be private, so it is published only by name.
PUBLIC_DATA = ("builtin", "study")


@dataclass
class _Records:
    tasks: dict[tuple[object, ...], TaskCard] = field(default_factory=dict)
    models: dict[tuple[object, ...], ModelCard] = field(default_factory=dict)
    results: dict[tuple[str, ...], Result] = field(default_factory=dict)

    @classmethod
    def of(
        cls, tasks: Sequence[TaskCard], models: Sequence[ModelCard], results: Sequence[Result]
    ) -> "_Records":
        """What the tables would show."""
        found = cls()
        for task in tasks:
            for result in current_results(task, models, results):
                found.tasks[task.key()] = task
                found.results[_slot(result)] = result
        used = [result.model for result in found.results.values()]
        found.models = {card.key(): card for card in models if card.identity in used}
        return found

    def submitted(self, path: Path, data: Collection[str]) -> "_Records":
        """A folder's current results, or one result file, alone or in its folder."""
        store = Store(path.resolve().parent.parent.parent if path.is_file() else path, _refuse)
        tasks, models, results = store.all(TaskCard), store.all(ModelCard), store.all(Result)
        if path.is_file():
            results = [result := store.read(Result, path) or _refuse(f"{path} is gone")]
            tasks = tasks or list(self.tasks.values())
            bare = ModelCard(identity=result.model, details=ModelDetails(result.model.name))
            models = models or [
                self.models.get(bare.key(), bare).model_copy(update={"identity": result.model})
            ]
        return self.of([task for task in tasks if task.identity.data in data], models, results)

    def displaced_by(self, new: "_Records") -> Iterator[str]:
        """Each reason why taking in `new` would push a result out of the tables."""
        for key, task in new.tasks.items():
            if (
                key in self.tasks
                and self.tasks[key].identity.comparable() != task.identity.comparable()
            ):
                yield f"{task.identity.name} on {task.identity.data} has another version or data."
        for key, card in new.models.items():
            if key not in self.models or (old := self.models[key].identity) == card.identity:
                continue
            kept = [slot for slot, r in self.results.items() if r.model == old]
            if old.weights != card.identity.weights:
                yield f"The name {old.name} stands for other weights."
            elif lost := sorted({slot[-1] for slot in kept if slot not in new.results}):
                yield f"{old.name} has other code or settings now, and lacks {', '.join(lost)}."


def publish(
    results: str | Path | Sequence[str | Path] | None = None,
    out: str | Path = "leaderboard",
    *,
    data: Names = PUBLIC_DATA,
    replace: bool = False,
    quiet: bool = False,
) -> None:
    """Merge the current results of each folder, or single result files, into `out`, and rebuild it.

    By default that is `results`, if it exists. A wrong call raises `UsageError`.
    """
    out, data, display = Path(out).expanduser(), split_names(data), Display(quiet)
    if results is None:
        results = ["results"] if Path("results").is_dir() else []
    store = Store(out, _refuse)
    merged = _Records.of(store.all(TaskCard), store.all(ModelCard), store.all(Result))
    for folder in [results] if isinstance(results, str | Path) else results:
        new = merged.submitted(Path(folder).expanduser(), data)
        if not new.results:
            raise UsageError(f"{folder} holds no current results on {' or '.join(data)} data.")
        if (reasons := list(merged.displaced_by(new))) and not replace:
            advice = "Nothing was merged. With --replace, the older results leave the tables."
            raise UsageError(
                "\n".join([f"{folder} clashes with the leaderboard.", *reasons, advice])
            )
        merged.tasks |= new.tasks
        merged.models |= new.models
        merged.results |= new.results
    if not merged.results:
        raise UsageError("There is nothing to publish. Make results with `harness run`.")
    page = out / WEB_PAGE
    if page.exists() and MARKER.encode() not in page.read_bytes():
        raise UsageError(f"{page} was not written by this command. Choose another --out.")
    claim_folder(out, store, MARKER)

    stored = store.all(Result)
    for result in merged.results.values():
        if result not in stored:
            store.put(result)
    for card in (*merged.tasks.values(), *merged.models.values()):
        store.put(card)
    for result in stored:
        if merged.results.get(_slot(result), result).key() != result.key():
            store.remove(result)
    reports = write_reports(out, store, MARKER)
    write_text(page, web_page(reports.boards, out, MARKER))
    for line in describe(reports.problems):
        display.warn(line)
    display.say(f"The leaderboard is {out / 'README.md'}, and {page}")


def check_published(out: Path) -> list[str]:
    """The faults of a leaderboard folder, which is left as it is."""
    faults: list[str] = []
    store = Store(out, faults.append)
    if not (results := store.all(Result)):
        return [*faults, f"{out} holds no results."]
    tasks = {card.key() for card in store.all(TaskCard)}
    models = {card.identity.name for card in store.all(ModelCard)}
    slots = set()
    for result in results:
        name = f"The result of {result.model.name} for {result.task.name} on {result.task.data}"
        if result.model.name not in models or (result.task.data, result.task.name) not in tasks:
            faults.append(f"{name} lacks its model's or its task's file.")
        if _slot(result) in slots:
            faults.append(f"{name} is there twice.")
        slots.add(_slot(result))
        for score in result.scores:
            ends = [end for end in (score.low, score.value, score.high) if end is not None]
            if ends != sorted(ends):
                faults.append(f"{name} has a {score.metric} outside its interval.")
    reports = Reports.of(store)
    pages, pictures = reports.pages(MARKER), reports.pictures()
    stale = [out / name for name, picture in pictures.items() if not is_drawn(out / name, picture)]
    if not stale:
        pages[WEB_PAGE] = web_page(reports.boards, out, MARKER)
    stale += [out / name for name, text in pages.items() if not _holds(out / name, text)]
    stale += leftovers(out, {**pages, **pictures}, MARKER)
    faults += [f"{path} is stale. Run `harness publish`." for path in stale]
    return list(dict.fromkeys(faults))


def _slot(result: Result) -> tuple[str, ...]:
    return result.model.name, result.model.variant, result.task.data, result.task.name


def _holds(path: Path, text: str) -> bool:
    return path.is_file() and path.read_bytes() == text.encode()


def _refuse(message: str) -> NoReturn:
    raise UsageError(f"{message.removesuffix(' and is ignored.')}. Nothing was published.")
