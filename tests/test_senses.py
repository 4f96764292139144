"""The sense tasks' measures, baselines and builtin data."""

import re
from collections import Counter
from itertools import groupby

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import harness
from harness import HarnessError
from harness_tasks.wsd.baselines import BagOfWords, FrequentSense
from harness_tasks.wsd.builtin_data import SENSES, load_builtin
from harness_tasks.wsd.dataset import Story
from harness_tasks.wsd.design import CHILDREN, COHERENT, VERBS, Cell
from harness_tasks.wsd.marked_text import marked_target
from harness_tasks.wsd.prototypes import prototype_cosines
from harness_tasks.wsd.scoring import dominant_choice, score_cells, score_stories
from support.encoders import Function, at, context_blind, noise

DATA = load_builtin()
TABLE = "Word senses: sensitivity to context (builtin data)"


def story(text="the bat", index=1, cell=None):
    return Story(1, "bat", cell, "animal", "club", at(text, index))


def test_the_measures_by_hand():
    answers = {
        Cell("verb-event", "dominant"): [(0.9, 0.1), (0.9, 0.1), (0.9, 0.1), (0.1, 0.9)],
        Cell("verb-lexical", "dominant"): [(0.1, 0.9), (0.1, 0.9)],
        Cell("control", "subordinate"): [(0.4, 0.4), (0.1, 0.9)],
    }
    stories = [story(cell=cell) for cell, pairs in answers.items() for _ in pairs]
    cosines = [pair for pairs in answers.values() for pair in pairs]
    scores = score_stories(VERBS, stories, cosines, CHILDREN)
    assert {(s.metric, s.condition): s.value for s in scores} == pytest.approx(
        {
            ("graded_sensitivity", "verb-event"): 100 * (0.4 + 0.4) / (0.8 + 0.4),
            ("graded_sensitivity", "verb-lexical"): 100 * (-0.8 + 0.4) / (0.8 + 0.4),
            ("dominant_pct", "verb-event"): 75,
            ("dominant_pct", "verb-lexical"): 0,
            ("dominant_pct", "control"): 25,
            ("sensitivity", "verb-event"): 50,
            ("sensitivity", "verb-lexical"): -25,
            ("child_distance", "verb-event"): 14,
            ("child_distance", "verb-lexical"): -59,
            ("euclidean_distance", "verb-event"): 170**0.5,
            ("euclidean_distance", "verb-lexical"): 3601**0.5,
        }
    )


def test_the_bias_is_over_items():
    percentages = dict(zip(COHERENT.cells, [100, 0, 0, 0], strict=True))
    sizes = dict(zip(COHERENT.cells, [5, 1, 2, 2], strict=True))
    bias = score_cells(COHERENT, percentages, sizes, None)[-1]
    assert (bias.metric, bias.value, bias.n) == ("dominant_bias", 50, 10)


def test_a_prototype_is_the_plain_mean_with_repeats():
    vectors = {"a bat": [3, 0], "my bat": [0, 8], "no bat": [0, 1], "the bat": [1, 0]}
    corpus = {"animal": [at("a bat", 1)] * 2 + [at("my bat", 1)], "club": [at("no bat", 1)]}
    cosines = prototype_cosines(Function(lambda t: vectors[t.text]), corpus, [story()])
    np.testing.assert_allclose(cosines, [[0.6, 0]])


@given(st.integers(1, 900), st.integers(1, 900), st.text(max_size=4))
def test_equal_prototypes_tie_however_many_examples_they_have(first, second, salt):
    corpus = {"animal": [at("a bat", 1)] * first, "club": [at("my bat", 1)] * second}
    vector = noise(salt, 64)
    (cosines,) = prototype_cosines(Function(lambda target: vector), corpus, [story()])
    assert dominant_choice(*cosines) == 0.5


def test_a_perfect_encoder_and_a_blind_one():
    senses = {target: sense for sense, targets in DATA.corpus.items() for target in targets}
    senses |= {s.target: s.senses[s.cell.cue == "subordinate"] for s in DATA.stories}
    perfect = Function(lambda target: noise(senses[target]), "perfect")
    run = harness.run([context_blind(), perfect, "frequent-sense"], "wsd-*", "builtin", quiet=True)
    assert run.tables[TABLE][["rank", "model", "Mean sensitivity"]].values.tolist() == [
        [1, "perfect", 100],
        [2, "blind", 0],
        [2, "frequent-sense", 0],
    ]
    ties = run.scores.query("model != 'perfect' and metric == 'dominant_pct'")
    assert set(ties["value"]) == {50}
    assert set(run.scores["metric"]) == {
        "dominant_pct",
        "sensitivity",
        "graded_sensitivity",
        "dominant_bias",
    }


def test_the_baselines_by_hand():
    corpus = {"animal": [at("cave bat", 1)] * 3, "club": [at("ball , ball cave bat", 4)]}
    assert FrequentSense().score_senses(corpus, story()) == [0.75, 0.25]
    in_a_cave = story("cave , bat", 2)
    assert BagOfWords().score_senses(corpus, in_a_cave) == pytest.approx([1, 5**-0.5])
    assert BagOfWords().score_senses(corpus, story("bat", 0)) == [0, 0]


@pytest.mark.parametrize(
    ("typed", "text", "before"),
    [
        ("Oh, it's a [Bat]!", "oh , it's a bat !", "oh , it's a "),
        ("[Bat]?  Yes.", "bat ? yes .", ""),
        ('The bat said "[ bat ]"', 'the bat said " bat "', 'the bat said " '),
        ("İ null NA nan [bat]", "i̇ null na nan bat", "i̇ null na nan "),
    ],
)
def test_marked_text(typed, text, before):
    target = marked_target(typed, "row 1")
    assert (target.text, target.start, target.word) == (text, len(before), "bat")


@pytest.mark.parametrize("typed", ["no mark", "[two] [marks]", "an [ ] empty one", "an [open one"])
def test_bad_marks_name_their_row(typed):
    with pytest.raises(HarnessError, match="row 4"):
        marked_target(typed, "row 4")


def test_builtin_has_enough_of_everything():
    assert set(DATA.corpus) == {sense for senses in SENSES.values() for sense in senses}
    assert {len(set(examples)) for examples in DATA.corpus.values()} == {32}
    assert Counter((s.cell, s.word) for s in DATA.stories) == {
        (cell, word): 3 for cell in CHILDREN for word in SENSES
    }
    assert len({s.target.text for s in DATA.stories}) == len({s.item for s in DATA.stories}) == 351
    uses = [(s.word, s.target) for s in DATA.stories]
    uses += [(sense.split("_")[0], t) for sense, targets in DATA.corpus.items() for t in targets]
    assert all(target.word in (word, f"{word}s", f"{word}es") for word, target in uses)


def test_builtin_stories_are_matched():
    def design(story):
        return "verbs" if story.cell in VERBS.cells else story.cell.condition

    for name, group in groupby(DATA.stories, design):
        stories, size = list(group), 3 if name == "verbs" else 2
        for start in range(0, len(stories), size):
            matched = stories[start : start + size]
            assert len({s.cell for s in matched}) == size
            assert len({tuple(s.target.text.split()[-3:]) for s in matched}) == 1
            shared = -1 if name in ("prior-context", "global-plausibility") else 0
            assert len({re.split(r" \. ", s.target.text)[shared] for s in matched}) == 1
