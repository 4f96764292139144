"""Seeded play sessions of any size, in a made-up language.

`python -m harness_tasks.lexicon.simulator FOLDER SITUATIONS [SEED]` writes one for `--data`.
"""

import csv
import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import typer

from harness_tasks.lexicon.corpus import CUES, Corpus, Utterance

SESSION_LENGTH = 200
TOYS_PER_SESSION = 9

# Chances, for each utterance.
NEW_TOPIC = 0.12
REFERS = 0.55
NAMES_IT = 0.55
DESCRIBES_IT = 0.25
TALKS_OF_AN_ABSENT_TOY = 0.04
HAS_CUE = 0.5
CUE_IS_ON_TOPIC = 0.65


@dataclass(frozen=True)
class _Toy:
    label: str
    names: list[str]
    # Its sounds, colours and parts, which go with it and are not names.
    associates: list[str]


class _Language:
    def __init__(self, situations: int, chance: random.Random) -> None:
        self._chance = chance
        self._used: set[str] = set()
        # Real vocabularies grow about as the square root of the corpus.
        growth = situations**0.5
        self.toys = [self._toy(number) for number in range(max(TOYS_PER_SESSION, round(growth)))]
        self._fillers = [self._word() for _ in range(round(25 * growth))]
        self._zipf = list(accumulate(1 / (rank + 2) for rank in range(len(self._fillers))))

    def fillers(self) -> list[str]:
        length = 1 + int(self._chance.expovariate(1 / 3))
        return self._chance.choices(self._fillers, cum_weights=self._zipf, k=length)

    def _toy(self, number: int) -> _Toy:
        name = self._word()
        others = [f"{name}s", f"{name}ni", self._word()]
        names = [name, *self._chance.sample(others, self._chance.choice((0, 0, 1, 1, 2)))]
        return _Toy(f"toy{number + 1}", names, [self._word() for _ in range(3)])

    def _word(self) -> str:
        pick = self._chance.choice
        word = ""
        while len(word) < 4 or word in self._used:
            word += pick("bdfgklmprtvz") + pick("aeiou")
        self._used.add(word)
        return word


def simulate(situations: int, seed: int = 0) -> Corpus:
    chance = random.Random(seed)
    language = _Language(situations, chance)
    utterances: list[Utterance] = []
    for start in range(0, situations, SESSION_LENGTH):
        length = min(SESSION_LENGTH, situations - start)
        utterances += _session(f"session{start // SESSION_LENGTH + 1}", length, language, chance)
    words = {word for utterance in utterances for word in utterance.words}
    gold = {(name, toy.label) for toy in language.toys for name in toy.names if name in words}
    return Corpus("simulator", utterances, frozenset(gold))


def _session(
    recording: str, length: int, language: _Language, chance: random.Random
) -> Iterator[Utterance]:
    toys = chance.sample(language.toys, TOYS_PER_SESSION)
    in_view = chance.sample(toys, 2)
    topic = in_view[0]
    for _ in range(length):
        if chance.random() < NEW_TOPIC:
            topic = chance.choice(toys if chance.random() < 0.6 else in_view)
            in_view = [toy for toy in in_view if toy != topic and chance.random() < 0.6] + [topic]
            chance.shuffle(in_view)
        words, intended = language.fillers(), []
        if chance.random() < REFERS:
            meant = chance.choice(toys) if chance.random() < TALKS_OF_AN_ABSENT_TOY else topic
            intended.append(meant.label)
            if chance.random() < NAMES_IT:
                words += chance.choices(meant.names, (4, 2, 1)[: len(meant.names)])
        if chance.random() < DESCRIBES_IT:
            words.insert(chance.randint(0, len(words)), chance.choice(topic.associates))
        cues = tuple(
            (cue, (topic if chance.random() < CUE_IS_ON_TOPIC else chance.choice(in_view)).label)
            for cue in CUES
            if chance.random() < HAS_CUE
        )
        objects = tuple(toy.label for toy in in_view)
        yield Utterance(tuple(words), objects, tuple(intended), recording, cues)


def write_folder(folder: Path, situations: int, seed: int = typer.Argument(0)) -> None:
    """Write a simulated corpus into a new folder."""
    corpus = simulate(situations, seed)
    folder.mkdir(parents=True)
    rows = [("recording", "utterance", "objects", "intended", *CUES)] + [
        (
            u.recording,
            *map(" ".join, (u.words, u.objects, u.intended)),
            *(dict(u.cues).get(cue, "") for cue in CUES),
        )
        for u in corpus.utterances
    ]
    gold = [("word", "object"), *sorted(corpus.gold)]
    for name, table in (("situations.csv", rows), ("gold_lexicon.csv", gold)):
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(table)


if __name__ == "__main__":
    typer.run(write_folder)
