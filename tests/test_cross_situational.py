"""The cross-situational task: its choices, its fitting, and its known figures."""

import csv
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import harness
from harness import HarnessError, Learned, Parameter, People, Profile, Simulation
from harness_plugins.learners.incremental.match_and_prune import MatchAndPrune
from harness_plugins.learners.incremental.propose_but_verify import ProposeButVerify
from harness_tasks.cross_situational.agreement import correlation, squared_error
from harness_tasks.cross_situational.builtin import builtin_benchmark, generated_condition
from harness_tasks.cross_situational.choices import (
    SimulatedCondition,
    correct_choices,
    plain_accuracy,
)
from harness_tasks.cross_situational.conditions import Condition, disguise
from harness_tasks.cross_situational.cross_validation import folds, predict
from harness_tasks.cross_situational.search import Search
from harness_tasks.cross_situational.study import study_benchmark
from harness_tasks.cross_situational.study_data import LINKED, load_study
from support.commands import page


def condition(name="two", repeats=1, human=0.5):
    """Two words, each shown alone with its object."""
    trials = [((0,), (0,)), ((1,), (1,))] * repeats
    return Condition(name, trials, np.ones((2, 1, 2)), np.full(2, human))


class Noticing:
    """Notices a pair with probability `chance` on each trial, and guesses if it never did."""

    parameters = (Parameter("chance", 0.9, 0, 1),)

    def __init__(self, stochastic=False):
        self.profile = Profile(stochastic=stochastic)

    def learn(self, situations, seed):
        raise AssertionError("a fittable learner is simulated")

    def simulation(self, situations):
        def run(settings, count, seed):
            known = 1 - (1 - settings["chance"]) ** (len(situations) // 2)
            if self.profile.stochastic:
                return People(
                    np.eye(2) * (np.random.default_rng(seed).random((count, 1, 1)) < known)
                )
            return People(np.array([np.eye(2), np.zeros((2, 2))]), (known, 1 - known))

        first = situations[:2]
        return Simulation([s.words[0] for s in first], [s.objects[0] for s in first], run)


def noticed(chance):
    return [condition(f"c{n}", n, 1 - (1 - chance) ** n / 2) for n in range(1, 6)]


class Positional:
    """Pairs words and objects by their places on a trial."""

    def learn(self, situations, seed):
        return Learned(
            Counter(p for s in situations for p in zip(s.words, s.objects, strict=True)), ()
        )


def test_choice_is_proportional_among_the_offered_objects():
    scores = np.array([[[3.0, 1, 4], [0, 0, 5]]])
    offered = np.array([[[1.0, 1, 0], [1, 1, 1]], [[1, 1, 0], [0, 1, 1]]])
    assert correct_choices(scores, offered) == pytest.approx(
        np.array([[(3 / 4 + 3 / 8) / 2, 1 / 4]])
    )


@pytest.mark.parametrize("size", [2, 3, 4])
def test_generated_trials_follow_the_design(size):
    made = generated_condition(size, 0)
    assert {len(set(words)) for words, _ in made.trials} == {size}
    assert Counter(w for words, _ in made.trials for w in words) == dict.fromkeys(range(18), 6)
    assert (made.offered.sum(axis=2) == 4).all()
    assert all(made.offered[word, :, word].all() for word in range(18))


def test_neither_ids_nor_places_give_the_answer_away():
    made = generated_condition(4, 0)
    first, second = disguise(made, 0), disguise(made, 1)
    assert sorted(first.objects) == list(range(18)) != first.objects != second.objects
    assert not set(first.words) & set(second.words)
    everything = replace(made, offered=np.ones((18, 1, 18)))
    assert plain_accuracy(Positional(), everything, 0).mean() == pytest.approx(0.25, abs=0.12)


@given(st.integers(0, 1000))
def test_folds_divide_the_conditions_and_keep_links(assignment):
    names = [name for pair in LINKED for name in pair] + [f"c{n}" for n in range(32)]
    dealt = folds(names, LINKED, assignment)
    assert sorted(name for fold in dealt for name in fold) == sorted(names)
    assert all(any(set(pair) <= set(fold) for fold in dealt) for pair in LINKED)
    assert max(map(len, dealt)) - min(map(len, dealt)) <= 2
    assert dealt != folds(names, LINKED, assignment + 1)


@pytest.mark.parametrize("stochastic", [False, True])
def test_a_fit_recovers_the_parameter_and_predicts_new_conditions(stochastic):
    found = predict(Noticing(stochastic), noticed(0.3), (), [condition("new", 7)], 0)
    assert [fit.settings["chance"] for fit in found.fits] == pytest.approx([0.3] * 26, abs=0.015)
    assert found.unfitted["new"] == pytest.approx(1 - 0.7**7 / 2, abs=0.02)
    assert not any(fit.on_bound for fit in found.fits)


@pytest.mark.parametrize("stochastic", [False, True])
def test_held_out_accuracies_cannot_change_their_predictions(stochastic):
    conditions = [*noticed(0.3), condition("twin", 1, 0.65)]
    changed = [
        replace(c, human=c.human + 0.3) if c.name in ("c1", "twin") else c for c in conditions
    ]
    before, after = (
        predict(Noticing(stochastic), given, [("c1", "twin")], [], 0).held_out
        for given in (conditions, changed)
    )
    for old, new in zip(before, after, strict=True):
        assert {name for name in old if (old[name] == new[name]).all()} == {"c1", "twin"}


def test_a_fit_on_a_bound_is_reported():
    learner = Noticing()
    search = Search(learner, {"two": SimulatedCondition(learner, condition(), 0)})
    assert search.fit({"two": np.full(2, 0.2)}).on_bound == {"chance"}


def test_enough_people_are_simulated_for_a_stable_figure():
    learner, made = ProposeButVerify(), generated_condition(4, 0)
    settings = {"recall": 0.5, "boost": 0.5}
    first, second = (SimulatedCondition(learner, made, s).accuracy(settings) for s in (0, 1))
    assert 0 < np.std(first - second) / np.sqrt(2) < 0.009


@pytest.mark.parametrize(
    ("words", "people", "message"),
    [
        (1, People(np.ones((1, 1, 2))), "leaves out 1"),
        (2, People(np.full((1, 2, 2), np.nan)), "not finite"),
        (2, People(-np.ones((1, 2, 2))), "negative"),
        (2, People(np.ones((2, 2, 2)), (1, 1)), "sum to 1"),
    ],
)
def test_a_faulty_simulation_is_refused(words, people, message):
    class Faulty(Noticing):
        def simulation(self, situations):
            sound = super().simulation(situations)
            return Simulation(sound.words[:words], sound.objects, lambda *_: people)

    with pytest.raises(HarnessError, match=message):
        SimulatedCondition(Faulty(), condition(), 0).accuracy({})


@pytest.mark.parametrize("bounds", [(1, 1, False), (0, 1, True), (0, np.inf, False)])
def test_impossible_bounds_are_refused(bounds):
    with pytest.raises(HarnessError, match="bounds"):
        Parameter("rate", 1, *bounds)


def test_agreement_and_its_intervals():
    random = np.random.default_rng(0)
    human = {f"c{n}": random.random(n) for n in range(2, 12)}
    model = {name: values + random.normal(0, 0.2, len(values)) for name, values in human.items()}
    x, y = (np.concatenate(list(side.values())) for side in (human, model))
    error, (r,) = squared_error("sse", human, model), correlation("r", human, model)
    assert (error.value, r.value) == pytest.approx((((x - y) ** 2).sum(), np.corrcoef(x, y)[0, 1]))
    assert 0 < error.low < error.value < error.high
    assert 0 < r.low < r.value < r.high < 1
    assert correlation("r", human, {name: 0 * values + 0.3 for name, values in human.items()}) == []


def test_a_learner_that_learns_nothing_is_at_chance():
    class Blank:
        def learn(self, situations, seed):
            return Learned({}, ())

    error, *designs = builtin_benchmark().evaluate(Blank(), 0).scores
    assert [score.value for score in designs] == [0.25] * 3
    assert error.value == pytest.approx(0.64**2 + 0.51**2 + 0.28**2)


def test_builtin_reaches_the_leaderboard_with_no_download():
    run = harness.run(models="pursuit", tasks="cross-situational", data="builtin", out="results")
    accuracy = run.scores.query("model == 'pursuit' and metric == 'accuracy'")["value"].tolist()
    assert 1 > accuracy[0] > accuracy[1] > accuracy[2] > 0.25
    assert "0.89 | 0.76 | 0.53" in page()


def test_a_learner_with_a_further_protocol_is_scored():
    run = harness.run(
        models="intentional", tasks="cross-situational", data="builtin", out="results"
    )
    assert "intentional" in set(run.scores["model"])


def test_the_download_equals_the_tidy_copy(mirror, reference):
    def numbers(text):
        return tuple(int(number) - 1 for number in text.split())

    adults, children = load_study()
    trials = {c.name: c.trials for c in adults + children}
    text = (reference / "cross_situational/trials.csv").read_text(encoding="utf-8")
    assert [trial for name in trials for trial in trials[name]] == [
        (numbers(row["words"]), numbers(row["objects"]))
        for row in csv.DictReader(text.splitlines())
        if row["condition"] in trials
    ]
    assert {name for pair in LINKED for name in pair} < {c.name for c in adults}


def test_co_occurrence_gives_its_known_figures(mirror):
    run = harness.run(
        models="association-frequency", tasks="cross-situational", data="study", out="results"
    )
    scores = run.scores.query("source == 'measured'").set_index("metric")
    assert (scores.value["cv_sse"], scores.n["cv_sse"]) == (pytest.approx(31.84, abs=0.005), 726)
    assert scores.value["cv_r"] == pytest.approx(0.617, abs=0.0005)
    # Each word meets its own object on half of its meetings.
    assert scores.value["accuracy"].tolist() == [0.5] * 3
    assert "0.34 / 0.39 / 0.48" in page()
    assert "17.74" in page()


def test_match_and_prune_beats_the_published_best_as_a_development_score(mirror):
    outcome = study_benchmark().evaluate(MatchAndPrune(), 0)
    scores = {score.metric: score.value for score in outcome.scores}
    assert scores["cv_sse_min"] < scores["cv_sse_mean"] < scores["cv_sse_max"] < 17.74
    errors = [(item["human"] - item["model"]) ** 2 for item in outcome.items]
    assert sum(errors) == pytest.approx(scores["cv_sse"])
    assert {score.protocol for score in outcome.scores} == {"development"}
    assert outcome.notes["Developed on"] == "other folds, cross-situational"
