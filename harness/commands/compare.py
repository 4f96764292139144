"""`harness compare` and `harness mistakes`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from harness.reports.escaping import printable

Results = Annotated[Path, Option(help="The folder of a run, or of a leaderboard.")]
Folders = Annotated[
    list[Path] | None, Option("--data", help="Your own data folder, for its items' text.")
]
_ROW = "NAME, or 'NAME (VARIANT)'."


def compare(
    first: Annotated[str, Argument(help=_ROW)],
    second: Annotated[str, Argument(help=_ROW)],
    results: Results = Path("results"),
    data: Folders = None,
) -> None:
    """Give two models' paired difference, and the items on which they disagree."""
    from harness import comparing

    comparison = comparing.compare(first, second, results, data or ())
    _say(f"A is {first}, and B is {second}. Brackets hold the paired 95% interval of A − B.")
    for table, rows in comparison.differences.groupby("table", sort=False):
        _say("", str(table))
        for row in rows.to_dict("records"):
            _say(f"  {row['measure']}: {_difference(row)}")
    for (name, task), rows in comparison.items.groupby(["data", "task"], sort=False):
        _say("", f"{task} on {name} data: they disagree on {len(rows)} items")
        for row in rows.to_dict("records"):
            _say(f"  A {row['first']}, B {row['second']}: {_item(row)}")


def mistakes(
    models: Annotated[list[str] | None, Argument(help=f"{_ROW}  [default: all]")] = None,
    results: Results = Path("results"),
    data: Folders = None,
) -> None:
    """List the stories that models get wrong, the hardest first."""
    from harness import comparing

    found = comparing.mistakes(models or (), results, data or ())
    if found.empty:
        _say("No item is marked wrong.")
    for (name, task), rows in found.groupby(["data", "task"], sort=False):
        _say("", f"{task} on {name} data")
        items = [own.to_dict("records") for _, own in rows.groupby("item", sort=False)]
        for own in sorted(items, key=len, reverse=True):
            _say(f"  {_item(own[0])}", f"    wrong: {', '.join(row['model'] for row in own)}")


def _difference(row: dict[Any, Any]) -> str:
    digits = 3 if max(abs(row[name] or 0) for name in ("first", "second", "high")) <= 1 else 1
    text = "A {first:z.{d}f}, B {second:z.{d}f}, A − B {difference:z.{d}f}".format(**row, d=digits)
    if row["differs"] is None:
        return f"{text}, with no interval"
    verdict = "they differ" if row["differs"] else "can't be told apart"
    return "{} [{low:z.{d}f}, {high:z.{d}f}]: {}".format(text, verdict, **row, d=digits)


def _item(row: dict[Any, Any]) -> str:
    cell = ", ".join(filter(None, (row["condition"], row["cue"] and f"{row['cue']} cue")))
    return " ".join(filter(None, (str(row["item"]), cell and f"({cell})", row["text"])))


def _say(*lines: str) -> None:
    for line in lines:
        print(printable(line))
