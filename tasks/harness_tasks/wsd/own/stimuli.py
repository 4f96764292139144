"""Reads a user's experiment: its stimuli, example sentences and children's figures."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness_tasks.own_files.faults import Faults
from harness_tasks.own_files.header import Layout
from harness_tasks.own_files.numbers import whole_number
from harness_tasks.own_files.table import Row, read_table
from harness_tasks.wsd.dataset import SenseData, Story
from harness_tasks.wsd.design import Condition
from harness_tasks.wsd.own.conditions import CHILDREN, Design
from harness_tasks.wsd.own.prototype_sources import SENTENCES, read_examples
from harness_tasks.wsd.own.tagged_rows import INDEX_COLUMNS, sense_name, target_of, word_of

_SENSE_COLUMNS = ("dominant_sense", "subordinate_sense")
STIMULI = Layout(
    "stimuli",
    ("word", "condition", "cue", *_SENSE_COLUMNS, "story"),
    ("item", "control", *INDEX_COLUMNS),
    {"sentence": "story", "stimulus": "story"},
)


@dataclass(frozen=True)
class OwnExperiment:
    """`source` says where the examples are from, and `group` who the children were."""

    conditions: tuple[Condition, ...]
    data: SenseData
    source: str
    unused_examples: int
    group: str | None


def read_experiment(folder: Path) -> OwnExperiment | None:
    faults = Faults()
    rows, sentences, answers = (
        read_table(folder, layout, faults) for layout in (STIMULI, SENTENCES, CHILDREN)
    )
    if rows is None:
        if sentences or answers:
            faults.add(str(folder), "the sentences or children's figures need a table 'stimuli'")
        faults.refuse()
        return None
    design = Design(rows, faults)
    children = design.read_children(answers, faults) if answers else None
    examples = read_examples(folder, sentences, faults)

    stories = []
    tested: dict[str, set[str]] = defaultdict(set)
    for row, item in zip(rows, _items(rows, faults), strict=True):
        with faults.gathering():
            word = word_of(row)
            senses = [sense_name(word, typed) for typed in row.filled(*_SENSE_COLUMNS)]
            tested[word].update(senses)
            if senses[0] == senses[1]:
                faults.add(row.origin, f"both senses are '{senses[0]}'")
            if examples:
                for sense in senses:
                    examples.check_sense(word, sense, row.origin, faults)
            target = target_of(row, "story")
            dominant, subordinate = (_key(word, sense) for sense in senses)
            stories.append(Story(item, word, design.cell_of(row), dominant, subordinate, target))
    if examples:
        examples.check_spelling(tested, faults)
    faults.refuse()
    assert examples

    corpus, unused = {}, 0
    for word, by_sense in examples.by_word.items():
        for sense, targets in by_sense.items():
            if sense in tested[word]:
                corpus[_key(word, sense)] = targets
            else:
                unused += len(targets)
    data = SenseData(corpus, stories, children.percentages if children else None)
    group = children.group if children else None
    return OwnExperiment(design.conditions, data, examples.source, unused, group)


def _key(word: str, sense: str) -> str:
    # A sense's name has no space, so no two pairs share a key.
    return f"{word} {sense}"


def _items(rows: Sequence[Row], faults: Faults) -> Sequence[int | str]:
    """The user's ids or, without any, the stories' numbers from 1."""
    if not any(row["item"] for row in rows):
        return range(1, len(rows) + 1)
    numbers = [n for row in rows if (n := whole_number(row["item"])) is not None]
    items: Sequence[int | str] = numbers if len(numbers) == len(rows) else [r["item"] for r in rows]
    first_rows: dict[int | str, Row] = {}
    for row, item in zip(rows, items, strict=True):
        if item == "" or first_rows.setdefault(item, row) is not row:
            faults.add(
                row.origin,
                f"the item '{item}' is empty or taken. Give each story its own, or name the "
                "column '#item' to have them numbered",
            )
    return items
