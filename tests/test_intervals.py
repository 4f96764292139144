"""Intervals, rank ranges, and the comparison of two models."""

import importlib.util

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import beta

import harness
from harness import Ratio, Score, UsageError, with_interval
from harness_tasks.wsd.builtin_data import load_builtin
from harness_tasks.wsd.design import PLAUSIBILITY
from harness_tasks.wsd.scoring import Answers, score_answers
from support.commands import ROOT, cli
from support.encoders import Function, noise, noisy

TABLE = "Word senses: sensitivity to context (builtin data)"
DATA = load_builtin()


def knowing(name, misled_on=()):
    """Follows every cue, except in the stories about some words."""
    senses = {target: sense for sense, targets in DATA.corpus.items() for target in targets}
    for story in DATA.stories:
        senses[story.target] = story.senses[
            (story.cell.cue == "dominant") == (story.word in misled_on)
        ]
    return Function(lambda target: noise(senses[target], 64), name)


@pytest.mark.parametrize(("hits", "words"), [(0, 4), (3, 9), (12, 13)])
def test_one_answer_per_word_gives_jeffreys_interval(hits, words):
    ratio = Ratio(tuple(map(str, range(words))), (1,) * hits + (0,) * (words - hits), (1,) * words)
    score = with_interval(Score("share", ratio.value, ratios=(ratio,)))
    expected = beta(hits + 0.5, words - hits + 0.5).interval(0.95)
    assert (score.low, score.high) == pytest.approx(expected, abs=0.035)


def test_the_intervals_hold_the_truth_about_95_times_in_100():
    spec = importlib.util.spec_from_file_location("s", ROOT / "benchmarks/interval_coverage.py")
    spec.loader.exec_module(simulation := importlib.util.module_from_spec(spec))
    held = {name: share for name, (share, _) in simulation.coverage(400, seed=2).items()}
    assert min(held.values()) > 89
    assert 93.5 < sum(held.values()) / len(held) < 97


MARGINS = st.lists(st.floats(-1, 1).map(lambda m: round(m, 3)), min_size=4, max_size=4)


def graded(dominant, subordinate):
    answers = {
        cell: Answers(
            {w: [float(m > 0)] for w, m in zip("abcd", margins, strict=True)},
            {w: [m] for w, m in zip("abcd", margins, strict=True)},
        )
        for cell, margins in zip(PLAUSIBILITY.cells, (dominant, subordinate), strict=True)
    }
    return {score.metric: score for score in score_answers(PLAUSIBILITY, answers, None)}


@given(MARGINS, MARGINS)
def test_graded_sensitivity_is_sensitivity_weighted_by_margin(dominant, subordinate):
    own = graded(dominant, subordinate)["graded_sensitivity"]
    assert -100.001 <= own.low <= own.value <= own.high <= 100.001
    scaled = graded([m / 50 for m in dominant], [m / 50 for m in subordinate])
    assert scaled["graded_sensitivity"].value == pytest.approx(own.value, abs=1e-9)
    signs = graded(*([1 if m > 0 else -1 for m in ms] for ms in (dominant, subordinate)))
    assert signs["graded_sensitivity"].value == signs["sensitivity"].value


def test_a_cue_that_moves_no_choice_still_counts():
    scores = graded([-1] * 4, [-3] * 4)
    assert (scores["sensitivity"].value, scores["graded_sensitivity"].value) == (0, 50)


def test_ranks_and_differences():
    models = [
        knowing("perfect"),
        knowing("nearly", ["bat"]),
        noisy("noise"),
        noisy("more", salt="3"),
    ]
    run = harness.run(models, "wsd-*", "builtin", quiet=True)
    assert run.scores[["low", "high"]].notna().all().all()
    table = run.tables[TABLE].set_index("model")
    ranges = dict(
        zip(table.index, zip(table["best_rank"], table["worst_rank"], strict=True), strict=True)
    )
    assert ranges == {"perfect": (1, 2), "nearly": (1, 2), "noise": (3, 4), "more": (3, 4)}

    close, far = harness.compare("perfect", "nearly"), harness.compare("noise", "perfect")
    assert close.differences["difference"][0] == pytest.approx(200 / 13)
    assert (close.differences["differs"][0], far.differences["differs"][0]) == (False, True)
    assert far.differences["high"][0] < -50
    assert len(close.items) == 27
    assert close.items["text"].str.contains("[bat", regex=False).all()
    assert harness.mistakes("perfect").empty
    assert set(harness.mistakes("nearly")["item"]) == set(close.items["item"])

    assert "A right, B wrong" in cli("compare", "perfect", "nearly").stdout
    assert cli("mistakes", "nearly").stdout.count("wrong: nearly") == 27
    with pytest.raises(UsageError, match="Did you mean perfect"):
        harness.compare("prefect", "noise")


def test_the_best_published_model_stands_out_from_few(mirror):
    run = harness.run("frequent-sense", "wsd-*", "study", quiet=True)
    table = run.tables["Word senses: distance from children (study data)"]
    assert table.query("rank == 1")["worst_rank"].item() >= 35
    assert table.query("model == 'frequent-sense'")["best_rank"].item() > 10
    gap = harness.compare("frequent-sense", "gpt2-large").differences.iloc[0]
    assert (round(gap["difference"], 1), gap["differs"]) == (28.1, True)
