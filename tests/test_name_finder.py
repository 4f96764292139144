"""The project's own lexicon learner. Nothing here loads Rollins."""

import random
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import harness
from harness import PRETRAINED_VECTORS, SOCIAL_CUES, Profile, Situation
from harness_plugins.learners.name_finder.candidates import Candidates
from harness_plugins.learners.name_finder.clues import Evidence
from harness_plugins.learners.name_finder.forms import relatives
from harness_plugins.learners.name_finder.learner import NameFinder, best_expected_f
from harness_plugins.learners.name_finder.likeness import LONGEST_WORD, predicted_by_others
from harness_plugins.learners.name_finder.weights import FITTED
from harness_tasks.lexicon.blinding import BlindCorpus
from harness_tasks.lexicon.builtin_data import load_builtin
from harness_tasks.lexicon.scoring import lexicon_tally
from harness_tasks.lexicon.simulator import simulate
from support.commands import load, read_csv
from support.encoders import Function, noise, noisy

things = st.integers(0, 4)
situation = st.builds(
    Situation,
    st.lists(st.sampled_from(["", " ", "a", "dog", "dogs", "hotdog", "犬"]), max_size=5).map(tuple),
    st.lists(things, max_size=4).map(tuple),
    st.sampled_from(["", "second"]),
    st.lists(st.tuples(st.sampled_from(["gaze", "touch"]), things), max_size=3).map(tuple),
)
corpora = st.lists(situation, max_size=12)


def lexicon_f(learner, corpus):
    blind = BlindCorpus(corpus, 0)
    lexicon = blind.named(learner.learn(blind.situations(learner.profile), 0).lexicon)
    return lexicon_tally(corpus, lexicon).ratios()["f"].value


@pytest.mark.filterwarnings("error")
@given(corpora, st.booleans())
def test_exactly_the_pairs_that_meet_have_a_probability(situations, has_vectors):
    learned = NameFinder(True, noisy() if has_vectors else None).learn(situations, 0)
    assert set(learned.scores) == {(w, o) for s in situations for w in s.words for o in s.objects}
    assert all(score > 0 for score in learned.scores.values())
    for word, _ in learned.scores:
        assert sum(score for (w, _), score in learned.scores.items() if w == word) < 1
    assert set(learned.lexicon) <= set(learned.scores)


@given(corpora, st.permutations(range(5)))
def test_neither_ids_nor_their_order_nor_the_seed_matter(situations, ids):
    renamed = [
        replace(
            s,
            objects=tuple(ids[o] for o in reversed(s.objects)),
            cues=tuple((cue, ids[o]) for cue, o in s.cues),
        )
        for s in situations
    ]
    before, after = NameFinder(True).learn(situations, 0), NameFinder(True).learn(renamed, 1)
    assert after.scores == pytest.approx({(w, ids[o]): p for (w, o), p in before.scores.items()})
    assert set(after.lexicon) == {(w, ids[o]) for w, o in before.lexicon}


def test_only_cues_tell_apart_two_objects_that_are_always_together():
    situations = [Situation(("the", "dax"), (0, 1), cues=(("gaze", 1),))] * 3
    situations += [Situation(("the", "wug"), (2,))] * 3
    plain, cued = (NameFinder(uses).learn(situations, 0).scores for uses in (False, True))
    assert plain["dax", 1] == pytest.approx(plain["dax", 0])
    assert cued["dax", 1] > 2 * cued["dax", 0]
    assert NameFinder(True).learn([replace(s, cues=()) for s in situations], 0).scores == plain


def test_a_rare_form_borrows_from_its_relative():
    situations = list(BlindCorpus(load_builtin(), 0).situations(Profile()))
    scene = next(s for s in situations if "truck" in s.words)
    situations += [replace(scene, words=("the", word)) for word in ("truckie", "blicket")]
    learned = {word for word, _ in NameFinder().learn(situations, 0).lexicon}
    assert learned & {"truckie", "blicket"} == {"truckie"}


def test_relatives_start_or_end_with_one_another():
    words = ["bunny", "bunnies", "bunnyrabbit", "rabbit", "ball", "all", "bald", "to", "top"]
    found = {(words[a], words[b]) for a, b in np.argwhere(relatives(words).toarray() == 1)}
    expected = {("bunny", "bunnies"), ("bunny", "bunnyrabbit"), ("rabbit", "bunnyrabbit")}
    assert found == expected | {pair[::-1] for pair in expected}


def test_bursts_count_less_and_end_with_a_gap_or_a_recording():
    said, silent = Situation(("dax", "dax"), (0, 0)), Situation((), ())
    candidates = Candidates([said, said, *[silent] * 5, said, replace(said, recording="next")])
    assert candidates.met.tolist() == pytest.approx([1 + 0.4 + 1 + 1])
    assert candidates.spell.tolist() == [0, 0, 1, 2]
    assert candidates.time_in_view.tolist() == [0, 1, 0, 0]


@pytest.mark.parametrize("shape", [(12, 3), (5, 9)])
def test_a_row_is_predicted_as_by_a_refit_without_it(shape):
    chance = np.random.default_rng(0)
    rows, (values, weights) = chance.normal(size=shape), chance.uniform(0.2, 1, (2, shape[0]))
    x, y = (own - np.average(own, axis=0, weights=weights) for own in (rows, values))
    expected = []
    for row in range(len(rows)):
        others = x.T * np.where(np.arange(len(rows)) == row, 0, weights)
        expected.append(x[row] @ np.linalg.solve(others @ x + 2 * np.eye(shape[1]), others @ y))
    assert predicted_by_others(rows, values, weights, 2) == pytest.approx(expected)


@given(st.lists(st.floats(0.01, 1), min_size=1, max_size=7).map(np.array))
def test_no_subset_has_a_better_expected_f(probabilities):
    def expected_f(kept):
        return 2 * sum(kept) / (len(kept) + probabilities.sum())

    subsets = (s for size in range(8) for s in combinations(probabilities, size))
    chosen = probabilities[best_expected_f(probabilities)]
    assert expected_f(chosen) == pytest.approx(max(map(expected_f, subsets)))


def test_every_clue_has_a_weight():
    evidence = Evidence([Situation(("dax",), (0,))])
    seconds = (evidence.second_clues(np.array([0.5]), encoder) for encoder in (None, noisy()))
    assert list(map(set, FITTED)) == list(map(set, (evidence.first_clues, *seconds)))


@pytest.mark.parametrize(("size", "seed"), [(400, 11), (1000, 12), (8000, 13)])
def test_it_learns_simulated_languages_that_it_was_not_fitted_on(size, seed):
    assert lexicon_f(NameFinder(), simulate(size, seed)) > 0.7


def test_vectors_help_as_far_as_names_resemble_each_other():
    corpus = load_builtin()
    names = {word for word, _ in corpus.gold}
    telling = Function(lambda target: noise(target.word) + (target.word in names))
    with_telling, with_noise = (lexicon_f(NameFinder(True, e), corpus) for e in (telling, noisy()))
    assert with_telling > with_noise + 0.05


def test_a_cluttered_scene_costs_one_short_target_per_word():
    chance, encoder = random.Random(0), noisy()
    words = [*(f"{chance.random()}" for _ in range(400)), "long" * 500]
    situations = [
        Situation(tuple(chance.sample(words, 200)), tuple(chance.sample(range(40), 30)))
        for _ in range(20)
    ]
    assert len(NameFinder(True, encoder).learn(situations, 0).scores) > 15_000
    assert len(encoder.seen) == len(words)
    assert max(len(target.text) for target in encoder.seen) == LONGEST_WORD


@pytest.mark.parametrize(
    ("suffix", "uses"),
    [
        ("", ()),
        ("-cues", (SOCIAL_CUES,)),
        ("-vectors", (PRETRAINED_VECTORS,)),
        ("-cues-vectors", (SOCIAL_CUES, PRETRAINED_VECTORS)),
    ],
)
def test_each_model_declares_what_it_uses(suffix, uses, toy):
    learner = load(f"name-finder{suffix}", toy("bert"))
    assert learner.learn([Situation(("the", "dog", " "), (0, 1))], 0).scores["dog", 0] > 0
    assert learner.profile == Profile(("builtin", "simulator", "fernald-morikawa"), uses)


def test_a_run_calls_builtin_development_and_finds_mutual_exclusivity():
    harness.run(models="name-finder", tasks="lexicon,mutual-exclusivity", data="builtin")
    scores = read_csv("results/scores.csv").query("model == 'name-finder'")
    assert "blind" not in set(scores["protocol"])
    values = scores.query("protocol == 'development'").set_index("metric")["value"].astype(float)
    assert values["lexicon_f"] == pytest.approx(lexicon_f(NameFinder(), load_builtin()), abs=1e-4)
    assert values["new_object_pct"] == 100
