"""Accuracy and F1 over any number of senses, with ties shared."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from harness import Ratio, Score, with_interval
from harness_tasks.wsd.scoring import TIE


@dataclass(frozen=True)
class Answer:
    """The right sense, and the senses that share the choice equally."""

    sense: str
    chosen: tuple[str, ...]

    @property
    def credit(self) -> float:
        return (self.sense in self.chosen) / len(self.chosen)


def best_senses(senses: Sequence[str], evidence: Sequence[float]) -> tuple[str, ...]:
    best = max(evidence)
    return tuple(s for s, value in zip(senses, evidence, strict=True) if best - value <= TIE)


def score_test_split(by_word: Mapping[str, Sequence[Answer]]) -> list[Score]:
    words = tuple(by_word)
    sizes = tuple(map(len, by_word.values()))
    right = tuple(sum(answer.credit for answer in answers) for answers in by_word.values())
    f1s = tuple(map(_macro_f1, by_word.values()))
    pooled = Ratio(words, right, sizes, 100)
    overall = {
        "accuracy": pooled,
        # With one choice for each sentence, every miss is one false alarm too.
        "micro_f1": pooled,
        "macro_f1": Ratio(words, f1s, (1,) * len(words), 100),
    }
    scores = [
        with_interval(Score(metric, ratio.value, n=sum(sizes), ratios=(ratio,)))
        for metric, ratio in overall.items()
    ]
    for word, size, hits, f1 in zip(words, sizes, right, f1s, strict=True):
        scores.append(Score("accuracy", 100 * hits / size, word, n=size))
        scores.append(Score("macro_f1", 100 * f1, word, n=size))
    return scores


def _macro_f1(answers: Sequence[Answer]) -> float:
    """The mean over the senses that are right or chosen at least once."""
    hits: dict[str, float] = defaultdict(float)
    right_or_chosen: dict[str, float] = defaultdict(float)
    for answer in answers:
        hits[answer.sense] += answer.credit
        right_or_chosen[answer.sense] += 1
        for sense in answer.chosen:
            right_or_chosen[sense] += 1 / len(answer.chosen)
    return fmean(2 * hits[sense] / count for sense, count in right_or_chosen.items())
