"""The targets that the encoding benchmark times."""

import random
from collections.abc import Callable

from harness import Target
from harness_tasks.wsd.study_data import load_study

LONG_SENTENCES = 256
_OPENERS = ["oh", "well", "so", "and", "but", "now", "look", "yes", "then"]


def study() -> list[Target]:
    return [target for examples in load_study().corpus.values() for target in examples]


def long() -> list[Target]:
    """Runs of 8 to 24 of the study's sentences, with the target of one of them."""
    chooser, short, targets = random.Random(0), study(), []
    for _ in range(LONG_SENTENCES):
        parts = chooser.sample(short, chooser.randint(8, 24))
        index = chooser.randrange(len(parts))
        shift = sum(len(part.text) + 1 for part in parts[:index])
        text = " ".join(part.text for part in parts)
        targets.append(Target(text, parts[index].start + shift, parts[index].end + shift))
    return targets


def tenfold() -> list[Target]:
    """The study's corpus, and nine copies with one word replaced, so that they aren't repeats."""
    originals = study()
    return originals + [_reworded(target, word) for word in _OPENERS for target in originals]


def _reworded(target: Target, word: str) -> Target:
    words, index = target.text.split(), len(target.text[: target.start].split())
    if len(words) > 1:
        words[0 if index else 1] = word
    return Target.from_words(words, index)


CORPORA: dict[str, Callable[[], list[Target]]] = {"study": study, "long": long, "tenfold": tenfold}
