"""The sense-tagged sentences from which the prototypes for a user's stimuli are made."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from string import digits

from harness import Target, UsageError
from harness_tasks.own_files.faults import Faults
from harness_tasks.own_files.files import find_files, read_text
from harness_tasks.own_files.header import Layout
from harness_tasks.own_files.table import Row
from harness_tasks.own_files.typed_text import likely_meant, name_key
from harness_tasks.wsd.builtin_data import load_builtin
from harness_tasks.wsd.coarse_layout import read_words, word_folders
from harness_tasks.wsd.own.tagged_rows import INDEX_COLUMNS, sense_name, target_of, word_of
from harness_tasks.wsd.study_data import load_study

SENTENCES = Layout("sentences", ("word", "sense", "sentence"), tuple(INDEX_COLUMNS))

_SHIPPED = {"study": load_study, "builtin": load_builtin}
_CHOICES = "a table 'sentences', a corpus, or a file prototypes.txt that says study or builtin"


@dataclass(frozen=True)
class Examples:
    """By word, then by sense: *bat* and *lamb* may each have a sense `animal`."""

    source: str
    by_word: dict[str, dict[str, list[Target]]] = field(default_factory=dict)
    is_typed: bool = False

    def of(self, word: str, sense: str) -> list[Target]:
        return self.by_word.setdefault(word, {}).setdefault(sense_name(word, sense), [])

    def check_sense(self, word: str, sense: str, origin: str, faults: Faults) -> None:
        if word not in self.by_word:
            meant = likely_meant(word, self.by_word)
            hint = f". Is it '{meant}'?" if meant else ""
            faults.add(origin, f"the word '{word}' has no example in {self.source}{hint}")
        elif sense not in self.by_word[word]:
            faults.add(
                origin,
                f"the sense '{sense}' of '{word}' has no example in {self.source}, which has "
                f"{', '.join(list(self.by_word[word])[:20])}",
            )

    def check_spelling(self, tested: Mapping[str, set[str]], faults: Faults) -> None:
        """A mistyped word or sense would quietly leave its sentence out of a prototype."""
        if not self.is_typed:
            return
        for word, senses in self.by_word.items():
            for sense, targets in senses.items():
                if meant := _slip_for(word, sense, tested):
                    cause = f"no story has '{word}' as '{sense}'. Is it {meant}?"
                    for target in targets:
                        faults.add(target.origin, cause)


def read_examples(folder: Path, rows: list[Row] | None, faults: Faults) -> Examples | None:
    """`rows` are those of the table of sentences. None means that a fault was noted."""
    with faults.gathering():
        choices = find_files(folder, "prototypes", [".txt"])
        if choices and rows is not None:
            raise UsageError(f"{choices[0]}: the table 'sentences' gives prototypes too. Keep one")
        if choices:
            return _shipped(choices[0])
        if rows is not None:
            return _from_rows(rows, faults) if rows else None
        if folders := word_folders(folder):
            words = read_words(folders).items()
            tagged = ((w, s, targets) for w, split in words for s, targets in split.train.items())
            return _collected("the corpus's training split", tagged)
        raise UsageError(f"{folder}: the stimuli need example sentences. Add {_CHOICES}")
    return None


def _shipped(path: Path) -> Examples:
    name = name_key(read_text(path))
    if name not in _SHIPPED:
        raise UsageError(f"{path}: write one word in it, {' or '.join(_SHIPPED)}")
    corpus = _SHIPPED[name]().corpus
    tagged = ((sense.partition("_")[0], sense, targets) for sense, targets in corpus.items())
    return _collected(f"the {name} data", tagged)


def _collected(source: str, tagged: Iterable[tuple[str, str, Iterable[Target]]]) -> Examples:
    examples = Examples(source)
    for word, sense, targets in tagged:
        if examples.of(word, sense):
            raise UsageError(f"In {source}, two senses of '{word}' read as '{sense}'. Rename one")
        examples.of(word, sense).extend(targets)
    return examples


def _from_rows(rows: list[Row], faults: Faults) -> Examples:
    examples = Examples("the table of sentences", is_typed=True)
    for row in rows:
        with faults.gathering():
            _, sense, _ = row.filled(*SENTENCES.required)
            examples.of(word_of(row), sense).append(target_of(row, "sentence"))
    return examples


def _slip_for(word: str, sense: str, tested: Mapping[str, set[str]]) -> str | None:
    meant_word = word if word in tested else likely_meant(word, tested)
    meant = likely_meant(sense, tested[meant_word]) if meant_word else None
    # Numbered senses, such as sense1 and sense3, are alike and yet no slip.
    if not meant or (meant_word == word and meant.rstrip(digits) == sense.rstrip(digits)):
        return None
    return f"'{meant_word}' as '{meant}'"
