"""What every learner must do."""

import random
from collections.abc import Callable, Sequence
from functools import partial

from harness.errors import HarnessError
from harness.learners import Learned, Learner, Profile, Situation

_NAMES = {"dog": 7, "ball": 3, "cup": 11, "book": 0, "shoe": 5}
_FILLERS = ["the", "a", "look", "your", "is", "here"]


def _corpus(seed: int, names: dict[str, int]) -> list[Situation]:
    draw = random.Random(seed)
    situations = []
    for _ in range(40):
        named, other = draw.sample(list(names), 2)
        objects = tuple(draw.sample([names[named], names[other]], 2))
        situations.append(Situation((*draw.sample(_FILLERS, 2), named), objects))
    return situations


_CORPUS = _corpus(0, _NAMES)
# The same words for other objects, which would show in a learner that remembers them.
_OTHER_CORPUS = _corpus(1, dict(zip(_NAMES, (3, 11, 0, 5, 9), strict=True)))
_UNUSUAL = [
    Situation(("hello",), ()),
    Situation((), (13,)),
    Situation((), ()),
    Situation(("dog", "dog"), (7, 7)),
]


def learner_checks(load: Callable[[], Learner]) -> list[tuple[str, Callable[[], str | None]]]:
    return [
        ("pairs that exist", partial(_pairs, load, _CORPUS)),
        ("determinism under a seed", partial(_determinism, load)),
        ("no state between calls", partial(_statelessness, load)),
        ("empty situations", partial(_pairs, load, [*_UNUSUAL, *_CORPUS, *_UNUSUAL])),
    ]


def _learn(learner: Learner, situations: Sequence[Situation], seed: int = 0) -> Learned:
    """A copy, since a learner may write its next answer into the same dictionary."""
    learned = learner.learn(tuple(situations), seed)
    if not isinstance(learned, Learned):
        raise HarnessError(f"learn() returned a {type(learned).__name__}. Return a Learned.")
    scores = {pair: score for pair, score in learned.scores.items() if score}
    return Learned(scores, frozenset(learned.lexicon), learned.log_score)


def _pairs(load: Callable[[], Learner], situations: Sequence[Situation]) -> str:
    learned = _learn(load(), situations)
    words = {word for situation in situations for word in situation.words}
    objects = {object_ for situation in situations for object_ in situation.objects}
    possible = {(word, object_) for word in words for object_ in objects}
    for pair in (*learned.scores, *learned.lexicon):
        if pair not in possible:
            raise HarnessError(
                f"it gave the pair {pair!r}. A pair is a word that was heard, then the id of an "
                "object that was seen."
            )
    return f"{len(learned.lexicon)} in the lexicon"


def _determinism(load: Callable[[], Learner]) -> None:
    first = _learn(load(), _CORPUS)
    if first != _learn(load(), _CORPUS):
        raise HarnessError(
            "one seed gave two answers. Draw random numbers from the seed that learn() is given, "
            "and keep nothing in the class or the module."
        )
    learner = load()
    if not Profile.of(learner).stochastic and first != _learn(learner, _CORPUS, 1):
        raise HarnessError(
            "another seed gave another answer. Declare profile = Profile(stochastic=True), so "
            "that it is run with several."
        )


def _statelessness(load: Callable[[], Learner]) -> None:
    fresh, learner = _learn(load(), _CORPUS), load()
    _learn(learner, _OTHER_CORPUS)
    if fresh != _learn(learner, _CORPUS):
        raise HarnessError("an earlier call changed its answer. Start each learn() from nothing.")
