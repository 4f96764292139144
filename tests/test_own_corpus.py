"""A user's corpus in the CoarseWSD-20 layout."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

import harness
from harness.checks import check
from harness.selection import ModelOptions
from harness_tasks.wsd.baselines import BagOfWords
from harness_tasks.wsd.dataset import Story
from harness_tasks.wsd.own.corpus_scoring import Answer, score_test_split
from support.encoders import Function, at
from support.own_folders import assert_faults, write_files

VECTORS = {"x": [1, 0, 0], "y": [0, 1, 0], "z": [0, 0, 1], "xy": [1, 1, 0]}
ENCODER = Function(lambda target: np.array(VECTORS[target.text.split()[0]], float), "first", "1")


def word_files(word, senses, **splits):
    """A split is a text such as `x0 y1`: each sentence's first word, then its class."""
    files = {f"{word}/classes_map.txt": json.dumps(dict(enumerate(senses)))}
    for split, rows in splits.items():
        files[f"{word}/{split}.data.txt"] = "".join(f"1\t{r[:-1]} {word}\n" for r in rows.split())
        files[f"{word}/{split}.gold.txt"] = "".join(f"{r[-1]}\n" for r in rows.split())
    return files


BAT = word_files("bat", "abc", train="x0 x0 y1 z2", test="x0 xy1 z2 z0")
NULL = word_files("null", ["NA", "nan"], train="x0 y1", test="y1")


def run(models=ENCODER, tasks="wsd-corpus"):
    return harness.run(models, tasks, "data", quiet=True)


def test_the_scores_by_hand():
    write_files(BAT | NULL, "data/corpus")
    scores = run([ENCODER, "frequent-sense", "bag-of-words"]).scores.query("condition == ''")
    values = scores.pivot(index="model", columns="metric", values="value")
    bat_f1 = (2 * 1 / 3.5 + 2 * 0.5 / 1.5 + 2 * 1 / 3) / 3
    assert values.loc["first"].to_dict() == pytest.approx(
        {"accuracy": 70, "micro_f1": 70, "macro_f1": 100 * (bat_f1 + 1) / 2}
    )
    assert values.loc["frequent-sense", "accuracy"] == 50
    assert values.loc["bag-of-words", "accuracy"] == pytest.approx(100 * (3 + 1 / 3) / 5)
    assert ((scores["low"] < scores["value"]) & (scores["value"] < scores["high"])).all()
    assert set(scores["n"]) == {5}


@given(st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from("abcd")), min_size=1))
def test_without_ties_the_f1s_are_scikit_learns(pairs):
    scores = score_test_split({"bat": [Answer(right, (chosen,)) for right, chosen in pairs]})
    values = {score.metric: score.value for score in scores if not score.condition}
    for average in ("micro", "macro"):
        expected = 100 * f1_score(*zip(*pairs, strict=True), average=average)
        assert values[f"{average}_f1"] == pytest.approx(expected)


def test_another_form_is_reused_and_another_label_is_not():
    write_files(BAT)
    run()
    write_files({name: "\ufeff" + text.replace("\n", " \r\n\r\n") for name, text in BAT.items()})
    Path("data/bat/test.gold.txt").rename("data/bat/Test.Gold.TXT")
    assert run().reused == 1
    write_files({"bat/Test.Gold.TXT": "0\n1\n2\n2"})
    assert run().scores.query("metric == 'micro_f1'")["value"].tolist() == [87.5]


def test_irregular_forms_are_taken_and_shown(capsys):
    write_files(
        word_files("go", "ab", train="x0", test="x0") | {"go/test.data.txt": "0\twent good"}
    )
    assert check("data", "cpu", ModelOptions())
    assert "don't look like 'go': 1, such as 'went'" in capsys.readouterr().out


def test_every_fault_is_listed():
    write_files(
        BAT
        | {"bat/test.data.txt": "0\tx bat\n2\tx bat\nx bat\n1\tx bat\n"}
        | {"bat/test.gold.txt": "0\n0\n0\n7\n"}
        | word_files("bow", "ab", train="x0", test="x1")
        | word_files("cap", "ab", train="x0 y1", test="x1")
        | {"cap/train.gold.txt": "0"}
        | word_files("fan", "ab", train="x0", tset="x0")
        | word_files("pen", "aa", train="x0", test="x0")
        | word_files("top", "ab", train="x0", test="x0")
        | {"top/classes_map.txt": "0: a"}
    )
    assert_faults(
        run,
        ("bat/test.data.txt, line 1", "Count from 0"),
        ("bat/test.data.txt, line 2", "no word at index 2"),
        ("bat/test.data.txt, line 3", "a tab"),
        ("bat/test.gold.txt, line 4", "'7'"),
        ("bow/test.data.txt, line 1", "'b' has no example"),
        ("cap/train.data.txt", "2 sentences", "1 labels"),
        ("fan", "tset.data.txt"),
        ("pen/classes_map.txt", "twice"),
        ("top/classes_map.txt", "write it as"),
    )


def test_a_corpus_without_a_test_split_gives_prototypes_only():
    write_files(word_files("bat", ["bat_animal", "bat_club"], train="x0 y1"))
    assert_faults(run, ("is not used",))
    stimuli = "word,condition,cue,dominant sense,subordinate sense,story\n"
    stimuli += "bat,a,dominant,animal,club,X [bat]\nbat,a,subordinate,animal,club,Y [bat]"
    write_files({"stimuli.csv": stimuli})
    scores = run(tasks="wsd-own,wsd-corpus").scores.query("metric == 'sensitivity'")
    assert scores[["task", "value"]].values.tolist() == [["wsd-own", 100]]
    write_files(NULL)
    assert_faults(run, ("only some words", "bat"))


def test_the_baseline_keeps_two_corporas_senses_apart():
    baseline, story = BagOfWords(), Story(1, "bat", None, "a", "b", at("x bat", 1))
    x, y = [at("x bat", 1)], [at("y bat", 1)]
    assert baseline.score_senses({"a": x, "b": y}, story) == [1, 0]
    assert baseline.score_senses({"a": y, "b": x}, story) == [0, 1]
