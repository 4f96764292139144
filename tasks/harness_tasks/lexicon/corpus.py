"""A corpus with its labels and gold, which learners never see."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from harness import UsageError

# A word, and the label of an object.
NamedPair = tuple[str, str]
# One of CUES, and the label of the object that it points to.
Cues = tuple[tuple[str, str], ...]

CUES = ("speaker_gaze", "speaker_touch", "speaker_point", "listener_gaze", "listener_touch")


@dataclass(frozen=True)
class Utterance:
    """`intended` may name an object that is not in view."""

    words: tuple[str, ...]
    objects: tuple[str, ...]
    intended: tuple[str, ...] = ()
    recording: str = ""
    cues: Cues = ()


def cues_in_view(cues: Iterable[tuple[str, str]], objects: Sequence[str]) -> Cues:
    """Leaves out repeats, and cues to people or to things that are not listed."""
    return tuple(dict.fromkeys(cue for cue in cues if cue[1] in objects))


def absent_gold(
    gold: Iterable[tuple[str, NamedPair]], utterances: Sequence[Utterance]
) -> Iterator[tuple[str, str, str]]:
    """The origin, the kind and the name of each gold word or object that never occurs."""
    words = {word for utterance in utterances for word in utterance.words}
    labels = {label for u in utterances for label in (*u.objects, *u.intended)}
    for origin, (word, label) in gold:
        for kind, name, known in (("word", word, words), ("object", label, labels)):
            if name not in known:
                yield origin, kind, name


@dataclass(frozen=True)
class Corpus:
    """`name` is what learners call it in `tuned_on`. Gold pairs and intentions are optional."""

    name: str
    utterances: Sequence[Utterance]
    gold: frozenset[NamedPair] = frozenset()

    def __post_init__(self) -> None:
        if not any(utterance.words for utterance in self.utterances):
            raise UsageError(f"The corpus {self.name} is empty: it has no utterance with a word.")
        if not any(utterance.words and utterance.objects for utterance in self.utterances):
            raise UsageError(f"The corpus {self.name} has no utterance with an object in view.")
        gold = [(self.name, pair) for pair in sorted(self.gold)]
        faults = [
            f"The gold {kind} '{name}' never occurs in the corpus {corpus}."
            for corpus, kind, name in absent_gold(gold, self.utterances)
        ]
        if faults:
            raise UsageError("\n".join(dict.fromkeys(faults)))

    @property
    def has_intentions(self) -> bool:
        return any(utterance.intended for utterance in self.utterances)

    @property
    def fingerprint(self) -> str:
        content = ascii((self.name, list(self.utterances), sorted(self.gold)))
        return hashlib.sha256(content.encode()).hexdigest()
