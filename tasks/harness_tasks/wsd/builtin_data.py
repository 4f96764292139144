"""The model-written, model-labelled test set that ships with the package."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from harness import Target
from harness_tasks.wsd.dataset import SenseData, Story
from harness_tasks.wsd.design import Cell
from harness_tasks.wsd.marked_text import marked_target

FOLDER = Path(__file__).with_name("builtin")

# Dominant, then subordinate, in every condition.
SENSES = {
    "band": ("band_object", "band_music_group"),
    "bat": ("bat_animal", "bat_object"),
    "bow": ("bow_knot", "bow_weapon"),
    "button": ("button_tech", "button_clothing"),
    "card": ("card_playing", "card_note"),
    "chicken": ("chicken_animal", "chicken_food"),
    "fish": ("fish_animal", "fish_food"),
    "glasses": ("glasses_eye", "glasses_drinking"),
    "lamb": ("lamb_animal", "lamb_food"),
    "letter": ("letter_alphabet", "letter_mail"),
    "line": ("line_geometry", "line_order"),
    "nail": ("nail_body_part", "nail_object"),
    "turkey": ("turkey_animal", "turkey_food"),
}


def load_builtin() -> SenseData:
    corpus: dict[str, list[Target]] = defaultdict(list)
    for row, target in _rows("sentences.csv", "sentence"):
        corpus[row["sense"]].append(target)
    stories = [
        Story(
            int(row["item"]),
            row["word"],
            Cell(row["condition"], row["cue"]),
            *SENSES[row["word"]],
            target,
        )
        for row, target in _rows("stories.csv", "story")
    ]
    return SenseData(dict(corpus), stories, children=None)


def _rows(name: str, column: str) -> Iterator[tuple[dict[str, str], Target]]:
    reader = csv.DictReader((FOLDER / name).read_text(encoding="utf-8").splitlines())
    for row in reader:
        yield row, marked_target(row[column], f"{name}, line {reader.line_num}")
