"""The update rules against worked answers and a plain restatement, and on awkward corpora."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness import HarnessError, Situation
from harness_plugins.learners.incremental import harness_models
from harness_plugins.learners.incremental.familiarity import FamiliarityUncertainty, Sampling
from harness_plugins.learners.incremental.fazly import Fazly
from harness_plugins.learners.incremental.match_and_prune import MatchAndPrune
from harness_plugins.learners.incremental.propose_but_verify import ProposeButVerify
from harness_plugins.learners.incremental.pursuit import Pursuit

every_learner = pytest.mark.parametrize(
    "learner", [pytest.param(model.load(None), id=model.name) for model in harness_models()]
)


def corpora(words, objects):
    return st.lists(
        st.builds(Situation, words.map(tuple), objects.map(tuple)), min_size=1, max_size=12
    )


WORDS, OBJECTS = st.sampled_from("abcde"), st.integers(0, 4)


def corpus(*rows):
    return [Situation(tuple(words), tuple(objects)) for words, *objects in rows]


def people(learner, situations, count=4000):
    return learner.simulation(situations).run(learner.settings, count, 0).scores


def test_fazly_aligns_objects_by_what_was_known_before():
    # Trial 1 gives a and the silent word 1/2 each, so p(0|a) = 1.5 / 4.5 and p(1|a) = 1 / 4.5.
    # On trial 2 they claim object 1 with 2/9 each, against b's 1/4: 8/25, 8/25 and 9/25.
    scores = Fazly(smoothing=1, meanings=4).learn(corpus(("a", 0), ("ab", 1)), 0).scores
    assert scores == pytest.approx(
        {("a", 0): 1.5 / 4.82, ("a", 1): 1.32 / 4.82, ("b", 1): 1.36 / 4.36}
    )


def plain_familiarity(situations, attention, uncertainty, decay):
    def entropy(values):
        shares = np.array(values) / sum(values)
        return -(shares * np.log(shares)).sum()

    strengths, words, objects = {}, set(), set()
    for s in situations:
        words, objects = words | set(s.words), objects | set(s.objects)
        strengths = {(w, o): strengths.get((w, o), 0.01) for w in words for o in objects}
        weights = {
            (w, o): strengths[w, o]
            * np.exp(uncertainty * entropy([strengths[w, other] for other in objects]))
            * np.exp(uncertainty * entropy([strengths[other, o] for other in words]))
            for w in s.words
            for o in s.objects
        }
        strengths = {
            pair: value * (1 - decay) + attention * weights.get(pair, 0) / sum(weights.values())
            for pair, value in strengths.items()
        }
    return strengths


@given(
    corpora(st.sets(WORDS, min_size=1).map(sorted), st.sets(OBJECTS, min_size=1)),
    st.floats(0, 3),
    # The last makes the learner rescale its associations within ten trials.
    st.sampled_from([0, 0.2, 1 - 2**-20]),
)
def test_familiarity_equals_its_plain_statement(situations, uncertainty, decay):
    settings = {"attention": 0.3, "uncertainty": uncertainty, "decay": decay}
    expected = plain_familiarity(situations, **settings)
    met = {(w, o): expected[w, o] for s in situations for w in s.words for o in s.objects}
    assert FamiliarityUncertainty(**settings).learn(situations, 0).scores == pytest.approx(met)


def test_a_sampling_word_draws_one_object_by_its_weight():
    # After trial 1, a has 0.03 with object 0 against 0.01 with the new one.
    learner = Sampling(attention=0.02, uncertainty=0, decay=0)
    scores = people(learner, corpus(("a", 0), ("a", 0, 1)))[:, 0].round(9)
    assert set(map(tuple, scores)) == {(0.05, 0.01), (0.03, 0.03)}
    assert np.mean(scores[:, 0] == 0.05) == pytest.approx(0.75, abs=0.02)


def test_pursuit_rewards_penalises_and_avoids_claimed_objects():
    # a–0 goes 0.5, 0.75, 0.375, and a–1 gets 0.5. So b takes object 0, the less claimed.
    situations = corpus(("a", 0), ("a", 0, 1), ("a", 1), ("b", 0, 1))
    expected = [[0.475 / 1.075, 0.6 / 1.075], [0.6 / 0.7, 0.1 / 0.7]]
    scores = people(Pursuit(rate=0.5, smoothing=0.2), situations, 20)
    assert scores == pytest.approx(np.array([expected] * 20))


def test_a_confirmed_guess_is_recalled_better():
    # Recall is 0.2, then 0.6. Trial 2 confirms with 0.2, so trial 3 recalls with 0.28.
    situations = corpus(("a", 0), ("a", 0), ("a", 0, 1))
    scores = people(ProposeButVerify(recall=0.2, boost=0.5), situations)[:, 0]
    assert (scores > 0).sum(axis=1).tolist() == [1] * 4000
    assert np.mean(scores[:, 0] > 0) == pytest.approx(0.28 + 0.72 / 2, abs=0.02)
    assert np.mean(scores[:, 0] == 3) == pytest.approx(0.2 * 0.6, abs=0.02)


def test_an_absent_guess_is_replaced():
    learned = ProposeButVerify(recall=1).learn(corpus(("a", 0), ("a", 0), ("a", 1)), 0)
    assert learned.scores == {("a", 1): 1}


def test_match_and_prune_attends_to_the_new_word_and_prunes_the_absent_object():
    # a–0 gets 2, and is halved. Attention on trial 2 is 1/3 to 1, so a–1 gets 1 and b–1 gets 3.
    learner = MatchAndPrune(rate=2, pruning=0.5, sharpness=2, curiosity=1, lapse=0.3)
    population = learner.simulation(corpus(("a", 0), ("ab", 1))).run(learner.settings, 1, 0)
    assert population.scores[0] == pytest.approx(np.array([[4 / 5, 4 / 20], [1 / 5, 16 / 20]]))
    assert not population.scores[1].any()
    assert population.shares == (0.7, 0.3)


def test_match_and_prune_leaves_a_named_object_to_its_word():
    # The matches with object 1 go from 1/4 for a and 1/2 for b, by 5/17 and 5/9, to these.
    a, b = 220 / 679, 220 / 373
    learner = MatchAndPrune(rate=2, pruning=0, sharpness=1, curiosity=0)
    scores = learner.learn(corpus(("a", 0), ("ab", 0, 1)), 0).scores
    assert scores["b", 1] == pytest.approx((1 + b) / (2 + a + b))


@every_learner
@given(situations=corpora(st.lists(WORDS), st.lists(OBJECTS)))
def test_repeats_empty_situations_and_ids_change_nothing(learner, situations):
    tidy = [
        Situation(tuple(dict.fromkeys(s.words)), tuple(9 - o for o in dict.fromkeys(s.objects)))
        for s in situations
        if s.words and s.objects
    ]
    learned = learner.learn(situations, 3)
    assert {(w, 9 - o): v for (w, o), v in learned.scores.items()} == learner.learn(tidy, 3).scores
    assert set(learned.lexicon) <= set(learned.scores)


@every_learner
def test_a_plain_lexicon_is_learned(learner):
    random = np.random.default_rng(0)
    shown = [random.permutation(6)[:2].tolist() for _ in range(300)]
    situations = [Situation(tuple(map(str, pair)), tuple(sorted(pair))) for pair in shown]
    assert set(learner.learn(situations, 0).lexicon) == {(str(k), k) for k in range(6)}


@every_learner
def test_a_word_is_learned_after_a_long_silence_and_a_crowded_scene(learner):
    crowd = Situation(tuple(f"w{k}" for k in range(200)), tuple(range(30)))
    situations = [crowd, *corpus(("a", 0)) * 5000, *[Situation(("w7",), (7,))] * 30]
    if "decay" in learner.settings:
        learner = type(learner)(decay=0.3, uncertainty=40)
    scores = learner.learn(situations, 0).scores
    assert max(range(30), key=lambda shown: scores.get(("w7", shown), 0)) == 7


@every_learner
def test_only_stochastic_learners_follow_the_seed(learner):
    situations = corpus(("abc", 0, 1, 2), ("abd", 0, 1, 3))
    results = [learner.learn(situations, seed).scores for seed in (0, 0, 1, 2, 3)]
    assert results[0] == results[1]
    assert any(result != results[0] for result in results) == learner.profile.stochastic


def test_a_misspelt_setting_is_refused():
    with pytest.raises(HarnessError, match="no parameter rat"):
        Pursuit(rat=0.1)
