"""Finds a table's header, and says which column is which."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from harness_tasks.own_files.faults import Faults
from harness_tasks.own_files.grid import Cells, Unreadable
from harness_tasks.own_files.typed_text import likely_meant, name_key, plain, tidy


@dataclass(frozen=True)
class Layout:
    """A kind of table. `synonyms` has other headings, each with the column that it stands for.

    `ignored` are usual headings that only look like a slip for one of the columns.
    """

    name: str
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    synonyms: Mapping[str, str] = field(default_factory=dict)
    ignored: tuple[str, ...] = ()

    @cached_property
    def _by_key(self) -> dict[str, str]:
        names = {name: name for name in (*self.required, *self.optional)} | dict(self.synonyms)
        return {name_key(heading): name for heading, name in names.items()}

    def column(self, heading: str | Unreadable) -> str | None:
        if isinstance(heading, Unreadable) or self.ignores(heading):
            return None
        return self._by_key.get(name_key(heading))

    def ignores(self, heading: str) -> bool:
        return heading.lstrip().startswith("#") or name_key(heading) in self.ignored


@dataclass(frozen=True)
class Header:
    layout: Layout
    number: int
    cells: Cells

    @cached_property
    def positions(self) -> dict[str, int]:
        columns = map(self.layout.column, self.cells)
        return {name: position for position, name in enumerate(columns) if name}

    @cached_property
    def headings(self) -> dict[int, str]:
        texts = (tidy(cell) if isinstance(cell, str) else "" for cell in self.cells)
        return {position: text for position, text in enumerate(texts) if text}

    @property
    def missing(self) -> list[str]:
        return [name for name in self.layout.required if name not in self.positions]

    def check(self, origin: str, faults: Faults) -> None:
        """Other columns are the user's own notes, unless they look like one that is absent."""
        absent = [n for n in (*self.missing, *self.layout.optional) if n not in self.positions]
        for position, heading in self.headings.items():
            name = self.layout.column(heading)
            if name and self.positions[name] != position:
                faults.add(origin, f"two columns are '{name}'. Keep one")
            elif name or self.layout.ignores(heading):
                continue
            elif meant := [n for n in absent if _resembles(heading, n)]:
                faults.add(
                    origin,
                    f"the column '{heading}' is not read. Name it {' or '.join(meant)} or, if it "
                    f"is for your own use, '#{heading}'",
                )
        for name in self.missing:
            faults.add(origin, f"there is no column '{name}'")


def best_header(layout: Layout, rows: Sequence[Cells | Unreadable]) -> Header:
    """The first of the rows that name the most columns."""
    headers = [
        Header(layout, number, () if isinstance(cells, Unreadable) else cells)
        for number, cells in enumerate(rows or [()], 1)
    ]
    return max(headers, key=lambda header: len(header.positions))


def _resembles(heading: str, name: str) -> bool:
    key, parts = name_key(heading), name.split("_")
    words = plain(heading).replace("_", " ").split()
    shortened = key in parts
    extended = set(parts) <= set(words) or ("index" in parts and "index" in words)
    return shortened or extended or bool(likely_meant(key, [name_key(name)]))
