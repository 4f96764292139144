"""The intentional model: its exact score, its search, and the paper's figures."""

import math
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logsumexp

from harness import HarnessError, Profile, Situation
from harness_plugins.learners.intentional.evidence import Evidence
from harness_plugins.learners.intentional.hypothesis import Hypothesis, Settings
from harness_plugins.learners.intentional.learner import ROLLINS, Intentional
from harness_plugins.learners.intentional.search import climb
from harness_tasks.lexicon.blinding import BlindCorpus
from harness_tasks.lexicon.simulator import simulate
from harness_tasks.lexicon.study_data import load_rollins
from support.lexicons import saved_lexicons

WORDS, OBJECTS = st.sampled_from("abcde"), st.integers(0, 4)
CORPORA = st.lists(
    st.builds(
        Situation, st.lists(WORDS, max_size=5).map(tuple), st.lists(OBJECTS, max_size=6).map(tuple)
    ),
    min_size=1,
    max_size=5,
).map(
    lambda situations: [*situations, Situation(tuple("abcde"), ()), Situation((), (0, 1, 2, 3, 4))]
)
LEXICONS = st.sets(st.tuples(WORDS, OBJECTS), max_size=9)
SETTINGS = st.builds(
    Settings, st.floats(0, 9), st.floats(0.01, 0.9), st.floats(0.005, 1), st.integers(5, 500)
)


def brute_force(situations, lexicon, settings):
    """The model's definition, word for word."""
    known = {word for word, _ in lexicon}
    normaliser = settings.kappa * len(known) + settings.vocabulary - len(known)

    def not_referring(word):
        return (settings.kappa if word in known else 1) / normaliser

    def referring(word, thing):
        names = [name for name, named in lexicon if named == thing]
        return (word in names) / len(names) if names else not_referring(word)

    def given_intention(word, meant):
        if not meant:
            return not_referring(word)
        mean = sum(referring(word, thing) for thing in meant) / len(meant)
        return (1 - settings.gamma) * not_referring(word) + settings.gamma * mean

    total = -settings.alpha * len(lexicon)
    for situation in situations:
        logs = [
            sum(
                math.log(given_intention(word, np.compress(chosen, situation.objects).tolist()))
                for word in situation.words
            )
            for chosen in product((False, True), repeat=len(situation.objects))
        ]
        total += logsumexp(logs) - math.log(len(logs))
    return total


def links_of(evidence, lexicon):
    corpus = evidence.corpus
    return [(corpus.words.index(word), corpus.objects.index(thing)) for word, thing in lexicon]


@given(CORPORA, LEXICONS, SETTINGS)
def test_the_score_is_the_sum_over_intentions(situations, lexicon, settings):
    fast = Intentional(settings).log_score(situations, lexicon)
    assert fast == pytest.approx(brute_force(situations, lexicon, settings), abs=1e-9)


@given(CORPORA, st.lists(LEXICONS.filter(len), min_size=1, max_size=4), SETTINGS)
def test_moves_keep_the_score_and_the_gains_exact(situations, moves, settings):
    evidence, lexicon = Evidence(situations), set()
    hypothesis = Hypothesis(evidence, settings)
    for move in moves:
        assert not hypothesis.attempt(links_of(evidence, sorted(move)), least_gain=math.inf)
        assert hypothesis.attempt(links_of(evidence, sorted(move)), least_gain=-math.inf)
        lexicon ^= move
    score = brute_force(situations, lexicon, settings)
    assert hypothesis.score == pytest.approx(score, abs=1e-9)
    gains = hypothesis.toggle_gains(np.arange(len(evidence.pairs)))
    for (word, thing), gain in zip(evidence.pairs, gains, strict=True):
        toggled = lexicon ^ {(evidence.corpus.words[word], evidence.corpus.objects[thing])}
        exact = Intentional(settings).log_score(situations, toggled)
        assert gain == pytest.approx(exact - score, abs=1e-9)


def test_the_search_ends_where_no_single_move_gains():
    situations = BlindCorpus(simulate(120), 0).situations(Profile())
    learner = Intentional(Settings(3, 0.2, 0.1))
    learned = learner.learn(situations, 0)
    assert learned.log_score == pytest.approx(learner.log_score(situations, learned.lexicon))
    assert learned.lexicon
    assert all(
        (s >= 0.4999) if p in learned.lexicon else (s <= 0.5001) for p, s in learned.scores.items()
    )


def test_a_sample_rules_out_only_moves_that_lose():
    evidence = Evidence(BlindCorpus(simulate(12_000), 0).situations(Profile()))
    found = Hypothesis(evidence, Settings(7, 0.1, 0.1))
    gains = climb(found, np.random.default_rng(0), swapping=False)
    for number in np.random.default_rng(0).choice(np.flatnonzero(gains > -50), 60):
        move = [tuple(evidence.pairs[number])]
        assert not found.attempt(move, gains[number] + 1e-3, long_shot=True)
        assert found.attempt(move, gains[number] - 1e-3, long_shot=True)
        assert found.attempt(move, -math.inf)


def test_a_long_utterance_neither_underflows_nor_overflows():
    situations = [Situation(("ball",) * 150 + tuple(f"w{n}" for n in range(50)), (0, 1, 2))]
    settings, lexicon = Settings(7, 0.3, 0.005, 5000), {("ball", 0), ("w1", 1)}
    fast = Intentional(settings).log_score(situations, lexicon)
    assert fast == pytest.approx(brute_force(situations, lexicon, settings))


def test_thirty_named_objects_are_summed_exactly():
    settings, names = Settings(0, 0.2, 0.1, 100), [f"w{n}" for n in range(30)]
    lexicon = list(zip(names, range(30), strict=True))
    rest = 0.1 / (0.1 * 30 + 70)
    # With k objects meant, k words may refer, and the others may not.
    by_size = [rest**30] + [
        math.comb(30, k) * (0.8 * rest + 0.2 / k) ** k * (0.8 * rest) ** (30 - k)
        for k in range(1, 31)
    ]
    score = Intentional(settings).log_score([Situation(tuple(names), tuple(range(30)))], lexicon)
    assert score == pytest.approx(math.log(sum(by_size) / 2**30))


def test_clutter_is_learned_through():
    situations = [Situation(("ball", f"w{n}"), (0,) * 30) for n in range(40)]
    situations += [Situation((f"x{n}",), (1 + n % 29,)) for n in range(40)]
    situations.append(Situation(("ball", "x1"), tuple(range(30))))
    assert Intentional(Settings(3, 0.2, 0.1)).learn(situations, 0).lexicon == [("ball", 0)]


def test_a_sum_that_would_hang_is_refused():
    with pytest.raises(HarnessError, match="4096 subsets"):
        Intentional(ROLLINS).log_score(
            [Situation(("toy",), tuple(range(30)))], [("toy", thing) for thing in range(30)]
        )


def test_the_papers_log_scores(mirror, reference):
    corpus = load_rollins()
    blind, saved = BlindCorpus(corpus, 0), saved_lexicons(reference)
    situations = blind.situations(Profile())

    def opaque(lexicon):
        return [(word, blind.ids[label]) for word, label in lexicon]

    lexicons = (saved["intentional"], saved["intentional-one-parameter"], corpus.gold, ())
    scores = [Intentional(ROLLINS).log_score(situations, opaque(own)) for own in lexicons]
    assert [round(s, 3) for s in scores] == [-14919.432, -14932.744, -15131.782, -15136.942]

    new, bird = ("dax", 99), ("dax", blind.ids["bird"])
    trial = [*situations, Situation(("dax",), (new[1], bird[1]))]
    scores = [
        Intentional(Settings(7, 0.1, 0.01, 420)).log_score(trial, opaque(lexicons[0]) + links)
        for links in ([], [new], [bird], [new, bird])
    ]
    assert [round(s, 2) for s in scores] == [-14934.61, -14933.05, -14952.44, -14958.34]


def test_every_seed_beats_the_published_lexicon(mirror):
    corpus = load_rollins()
    for seed in range(10):
        learned = Intentional(ROLLINS).learn(BlindCorpus(corpus, seed).situations(Profile()), seed)
        assert learned.log_score >= -14917.19
