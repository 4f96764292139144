"""A user's sense corpus, scored on its test split."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

from harness import Benchmark, Column, Encoder, Outcome, ScoreKey, Table, Target, UsageError
from harness_tasks.own_files.files import find_files
from harness_tasks.own_files.table import SUFFIXES
from harness_tasks.wsd.coarse_layout import TaggedWord, read_words, word_folders
from harness_tasks.wsd.dataset import SenseScorer
from harness_tasks.wsd.own.corpus_scoring import Answer, best_senses, score_test_split
from harness_tasks.wsd.own.prototype_sources import SENTENCES
from harness_tasks.wsd.own.stimuli import STIMULI
from harness_tasks.wsd.prototypes import prototype_cosines
from harness_tasks.wsd.word_forms import is_form

_CAPTION = """\
For each test sentence, a model chooses the sense whose training sentences give the target the most
similar vector. Senses that tie share the choice. Figures are percentages, and higher is better.

- **Accuracy** sets the rank. It is over all test sentences, and equals the micro-averaged F1.
- **Macro F1** is the mean F1 of a word's senses, averaged over the words. A sense counts if it is
  right or chosen at least once.

The 95% intervals resample words, so they are wide for a corpus of few words."""


@dataclass(frozen=True)
class _TestSentence:
    target: Target
    senses: tuple[str, ...]


def prepare(task: str, folder: Path) -> Benchmark | None:
    words = read_words(word_folders(folder))
    untested = [word for word, split in words.items() if not split.test]
    if len(untested) == len(words):
        if words and not _gives_prototypes(folder):
            raise UsageError(
                f"{folder}: the corpus is not used. Add test.data.txt and test.gold.txt for each "
                "word, or stimuli that have no other example sentences"
            )
        return None
    if untested:
        raise UsageError(f"{folder}: only some words have a test split, not {', '.join(untested)}")
    train = [t for split in words.values() for targets in split.train.values() for t in targets]
    test = [target for split in words.values() for target, _ in split.test]
    senses = sum(len(split.train) for split in words.values())
    sizes = (
        f"Words: {len(words):,}. Senses: {senses:,}. "
        f"Sentences: {len(train):,} for training, {len(test):,} for the test."
    )
    contents = [sizes, *_unlike_targets(words)]
    table = Table(
        "Word senses: your own corpus",
        f"{_CAPTION} {sizes}",
        (Column("Macro F1", (ScoreKey(task, "macro_f1"),)),),
        rank_by=Column("Accuracy", (ScoreKey(task, "accuracy"),)),
        legend="Percentages. Accuracy equals micro F1; macro F1 is over senses, then words.",
    )
    evaluate = partial(_evaluate, words)
    return Benchmark(evaluate, _fingerprint(words), train + test, table, contents=contents)


def _unlike_targets(words: Mapping[str, TaggedWord]) -> Iterator[str]:
    """They may be irregular forms, so they are shown and not refused."""
    for word, split in words.items():
        targets = chain(*split.train.values(), (target for target, _ in split.test))
        if unlike := [target for target in targets if not is_form(target.word, [word])]:
            yield (
                f"Targets that don't look like '{word}': {len(unlike):,}, such as "
                f"'{unlike[0].word}' in {unlike[0].origin}."
            )


def _gives_prototypes(folder: Path) -> bool:
    others = find_files(folder, SENTENCES.name, SUFFIXES) + find_files(
        folder, "prototypes", [".txt"]
    )
    return bool(find_files(folder, STIMULI.name, SUFFIXES)) and not others


def _evaluate(words: Mapping[str, TaggedWord], model: Encoder | SenseScorer, seed: int) -> Outcome:
    answers: dict[str, list[Answer]] = {}
    for word, split in words.items():
        senses = tuple(split.train)
        trials = [_TestSentence(target, senses) for target, _ in split.test]
        if isinstance(model, SenseScorer):
            evidence = [model.score_senses(split.train, trial) for trial in trials]
        else:
            evidence = prototype_cosines(model, split.train, trials)
        answers[word] = [
            Answer(sense, best_senses(senses, values))
            for (_, sense), values in zip(split.test, evidence, strict=True)
        ]
    items: list[dict[str, str | int | float]] = [
        {
            "item": f"{word} {number}",
            "word": word,
            "sense": answer.sense,
            "chosen": " | ".join(answer.chosen),
            "credit": answer.credit,
        }
        for word, given in answers.items()
        for number, answer in enumerate(given, 1)
    ]
    return Outcome(score_test_split(answers), items)


def _fingerprint(words: Mapping[str, TaggedWord]) -> str:
    digest = hashlib.sha256()
    for word, split in words.items():
        train = [(target, sense) for sense, targets in split.train.items() for target in targets]
        for tagged in (train, split.test):
            digest.update(ascii([(word, t.text, t.start, t.end, s) for t, s in tagged]).encode())
    return digest.hexdigest()
