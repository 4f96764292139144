"""Ranks rows, and finds the ranks that the data can't rule out."""

import re
from collections.abc import Sequence
from dataclasses import replace

from harness.reports.estimates import Estimate, difference
from harness.reports.rows import Row
from harness.tables import Table


def ranked(table: Table, rows: Sequence[Row]) -> list[Row]:
    """People first, then the best. Only blind rows get a rank."""
    sign = 1 if table.lower_is_better else -1
    estimates = [row.estimate(table.rank_by) if table.rank_by else None for row in rows]
    # Rounded, so that the order of a sum can't split a tie.
    standings = [round(sign * own.value, 9) if own else None for own in estimates]
    rivals = {
        place: (standing, own)
        for place, (row, standing, own) in enumerate(zip(rows, standings, estimates, strict=True))
        if own and standing is not None and row.source != "human" and row.protocol == "blind"
    }
    ranges = _rank_ranges({place: own for place, (_, own) in rivals.items()}, sign)
    placed = list(rows)
    for place, (standing, _) in rivals.items():
        rank = 1 + sum(other < standing for other, _ in rivals.values())
        placed[place] = replace(rows[place], rank=rank, rank_range=ranges.get(place))

    def position(place: int) -> tuple[object, ...]:
        row, standing = placed[place], standings[place]
        return (row.source != "human", not row.rank, standing is None, standing, *by_name(row))

    return [placed[place] for place in sorted(range(len(rows)), key=position)]


def by_name(row: Row) -> tuple[str, ...]:
    return row.details.name, natural_order(row.variant), row.source


def natural_order(text: str) -> str:
    """A sort key in which numbers go by value, so that 10 follows 9."""
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(40), text)


def _rank_ranges(estimates: dict[int, Estimate], sign: int) -> dict[int, tuple[int, int]]:
    """A row ranks below all that are surely better, and above all that are surely worse."""
    sampled = [place for place, own in estimates.items() if own.draws is not None]
    best, worst = dict.fromkeys(sampled, 1), dict.fromkeys(sampled, len(estimates))
    for index, first in enumerate(sampled):
        for second in sampled[:index]:
            gap = difference(estimates[first], estimates[second])
            if gap.excludes_zero:
                better, worse = (first, second) if sign * gap.value < 0 else (second, first)
                best[worse] += 1
                worst[better] -= 1
    return {place: (best[place], worst[place]) for place in sampled}
