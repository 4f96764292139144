"""Sense corpora in the CoarseWSD-20 layout, which has a folder for each word."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import HarnessError, Target, UsageError
from harness_tasks.own_files import limits
from harness_tasks.own_files.faults import Faults
from harness_tasks.own_files.files import entries, read_text
from harness_tasks.own_files.numbers import whole_number
from harness_tasks.own_files.typed_text import likely_meant, plain, tidy
from harness_tasks.wsd.word_forms import around

_CLASSES = "classes_map.txt"
_TRAIN = ("train.data.txt", "train.gold.txt")
_TEST = ("test.data.txt", "test.gold.txt")
_NAMES = (_CLASSES, *_TRAIN, *_TEST)


@dataclass(frozen=True)
class TaggedWord:
    """`train` has each sense's examples, and `test` each sentence with its sense."""

    train: dict[str, list[Target]]
    test: list[tuple[Target, str]]


def word_folders(folder: Path, depth: int = 2) -> list[Path]:
    """The words' folders may be in the data folder, or in one folder within it."""
    inside = entries(folder)
    if any(path.name.lower() in _NAMES for path in inside):
        return [folder]
    subfolders = [path for path in inside if depth and path.is_dir()]
    return [found for path in subfolders for found in word_folders(path, depth - 1)]


def read_words(folders: Sequence[Path]) -> dict[str, TaggedWord]:
    """Raises `UsageError` with all faults."""
    faults = Faults()
    words: dict[str, TaggedWord] = {}
    first_folders: dict[str, Path] = {}
    for folder in folders:
        word = plain(folder.name)
        if first_folders.setdefault(word, folder) != folder:
            faults.add(str(folder), f"{first_folders[word]} is for the same word. Keep one")
        with faults.gathering():
            words[word] = _read_word(folder, word, faults)
    faults.refuse()
    return dict(sorted(words.items()))


def _read_word(folder: Path, word: str, faults: Faults) -> TaggedWord:
    files = {path.name.lower(): path for path in entries(folder)}
    absent = [name for name in _NAMES if name not in files]
    misnamed = [name for name in files if name not in _NAMES and likely_meant(name, absent)]
    has_test = any(name in files for name in _TEST) or bool(misnamed)
    if missing := [name for name in absent if has_test or name not in _TEST]:
        hint = f". Is {', '.join(misnamed)} misnamed?" if misnamed else ""
        raise UsageError(f"{folder}: it lacks {', '.join(missing)}{hint}")
    senses = _read_classes(files[_CLASSES])

    def split(names: tuple[str, str]) -> list[tuple[Target, str]]:
        return _read_split(files[names[0]], files[names[1]], word, senses, faults)

    train: dict[str, list[Target]] = {sense: [] for _, sense in sorted(senses.items())}
    earlier_faults = len(faults)
    for target, sense in split(_TRAIN):
        train[sense].append(target)
    # A sense may seem to lack examples only because their lines are faulty.
    is_whole = len(faults) == earlier_faults
    test = split(_TEST) if has_test else []
    for target, sense in test:
        if is_whole and not train[sense]:
            faults.add(target.origin, f"the sense '{sense}' has no example in {_TRAIN[0]}")
    return TaggedWord({sense: examples for sense, examples in train.items() if examples}, test)


def _read_classes(path: Path) -> dict[str, str]:
    form = 'write it as {"0": "first sense", "1": "second sense"}'
    try:
        # As pairs, since a dictionary would hide a repeated class.
        pairs = json.loads(read_text(path), object_pairs_hook=tuple)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path}: {form} ({error})") from error
    if not isinstance(pairs, tuple) or not all(isinstance(name, str) and name for _, name in pairs):
        raise UsageError(f"{path}: {form}")
    senses = {_label(label): tidy(name) for label, name in pairs}
    if len(set(map(plain, senses.values()))) < len(pairs):
        raise UsageError(f"{path}: a class or a sense is there twice")
    return senses


def _label(text: str) -> str:
    number = whole_number(tidy(text))
    return tidy(text) if number is None else str(number)


def _lines(path: Path) -> list[tuple[str, str]]:
    """Each line that isn't empty, after its origin."""
    lines = enumerate(read_text(path).split("\n"), 1)
    # Not the whole path, since the cause of a failure is shown in the leaderboard.
    name = f"{path.parent.name}/{path.name}"
    return [(f"{name}, line {number}", line) for number, line in lines if line.strip()]


def _read_split(
    data: Path, gold: Path, word: str, senses: Mapping[str, str], faults: Faults
) -> list[tuple[Target, str]]:
    sentences, labels = _lines(data), _lines(gold)
    if not sentences or len(sentences) != len(labels):
        raise UsageError(
            f"{data}: it has {len(sentences)} sentences, and {gold.name} has {len(labels)} labels"
        )
    tagged = []
    for (origin, line), (label_origin, label) in zip(sentences, labels, strict=True):
        sense = senses.get(_label(label))
        if sense is None:
            faults.add(label_origin, f"the class '{tidy(label)[:40]}' is not in {_CLASSES}")
        try:
            target = _target(line, word, origin)
        except HarnessError as error:
            faults.note(error)
        else:
            tagged += [] if sense is None else [(target, sense)]
    return tagged


def _target(line: str, word: str, origin: str) -> Target:
    limits.require_within(limits.CELL_CHARACTERS, len(line), "characters in a line", origin)
    number, *words = tidy(line).split() or [""]
    index = whole_number(number)
    if index is None:
        raise UsageError(f"{origin}: write the target's index from 0, a tab, and the sentence")
    target = Target.from_words(words, index, origin)
    # Only the word itself: this layout has no place to list `went` as a form of `go`.
    if word not in plain(target.word) and word in map(plain, around(words, index)):
        raise UsageError(
            f"{origin}: index {index} is '{target.word}', next to '{word}'. Count from 0"
        )
    return target
