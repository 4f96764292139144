"""The study's published figures, from its data and from real weights."""

import re

import numpy as np
import pytest

import harness
from harness_tasks.wsd.builtin_data import load_builtin
from harness_tasks.wsd.design import CHILDREN, EXPERIMENTS
from harness_tasks.wsd.marked_text import marked_target
from harness_tasks.wsd.scoring import score_stories
from harness_tasks.wsd.study_data import load_study
from support.commands import cli, load, measured_models, page, read_csv
from support.encoders import at, context_blind, noisy

COSINES = ["cos_dominant", "cos_subordinate"]
CELL = ["model", "task", "condition", "cue"]
TABLE = "Word senses: distance from children (study data)"


@pytest.fixture
def published_counts(reference):
    cells = read_csv(reference / "wsd/published_cells.csv")
    return {tuple(row[:4]): tuple(row[4:]) for row in cells.itertuples(index=False)}


@pytest.mark.parametrize("model", ["distilgpt2", "t5-small"])
def test_real_weights_give_the_published_cosines(model, mirror, reference):
    finished = cli("run", "--models", model, "--tasks", "wsd-*", "--data", "study")
    assert finished.returncode == 0, finished.stderr
    items = read_csv("results/items.csv").set_index("item")
    published = read_csv(reference / "wsd/published_cosines.csv").query("model == @model")
    ours, theirs = (
        items[COSINES].values,
        published.set_index("item").loc[items.index, COSINES].values,
    )
    assert len(ours) == 95
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-5)
    np.testing.assert_array_equal(ours.argmax(axis=1), theirs.argmax(axis=1))
    assert f"**{model}** | measured" in page()
    assert page().count("| published |") == 44
    assert set(read_csv("results/scores.csv").query("model == @model")["source"]) == {"measured"}


def test_real_weights_tell_senses_apart_without_the_studys_data():
    animal, club, flying = load("distilbert-base-uncased").encode(
        [
            at("the bat hung upside down in its cave", 1),
            at("he swung the bat and hit a home run", 3),
            at("a bat flew out at night to catch moths", 1),
        ]
    )
    assert np.linalg.norm(animal - flying) < 0.9 * np.linalg.norm(animal - club)


def test_the_stimuli_have_the_experimenters_labels(mirror, reference):
    data = load_study()
    expected = read_csv(reference / "wsd/stimuli.csv").query("task != 'unscored'")
    assert [
        (s.item, s.cell.condition, s.cell.cue, s.word, s.senses, s.target) for s in data.stories
    ] == [
        (
            *(row["item"], row["condition"], row["cue"], row["word"]),
            (row["dominant_sense"], row["subordinate_sense"]),
            at(row["sentence"], row["index"]),
        )
        for _, row in expected.iterrows()
    ]
    assert sum(map(len, data.corpus.values())) == 9416


def test_the_published_cosines_give_the_published_counts(mirror, reference, published_counts):
    all_stories, counts = load_study().stories, {}
    for model, rows in read_csv(reference / "wsd/published_cosines.csv").groupby("model"):
        for experiment in EXPERIMENTS:
            stories = [story for story in all_stories if story.cell in experiment.cells]
            cosines = rows.set_index("item").loc[[story.item for story in stories], COSINES].values
            for s in score_stories(experiment, stories, cosines, CHILDREN):
                if s.metric == "dominant_pct":
                    count = round(s.value * s.n / 100, 9)
                    counts[model, experiment.task, s.condition, s.cue] = (count, s.n)
    assert len(counts) == 45 * 9
    assert counts == published_counts


def test_the_published_rows_hold_the_published_counts(mirror, reference, published_counts):
    run = harness.run("frequent-sense", "wsd-*", "study", quiet=True)
    cells = run.scores.query("source == 'published' and metric == 'dominant_pct'")
    assert published_counts == {
        tuple(row[CELL]): (round(row["value"] * row["n"] / 100, 9), row["n"])
        for _, row in cells.iterrows()
    }
    columns = ["model", "family", "million_parameters", "pretraining_gb"]
    shown = run.tables[TABLE].query("source == 'published'")[columns]
    expected = read_csv(reference / "wsd/models.csv")[columns]
    assert sorted(shown.values.tolist()) == sorted(expected.values.tolist())


def test_whatever_ignores_context_scores_35_4(mirror):
    run = harness.run([context_blind(), "frequent-sense"], "wsd-*", "study", quiet=True)
    table = run.tables[TABLE].set_index("model")
    assert table.loc[["blind", "frequent-sense"], "Child distance"].tolist() == pytest.approx(
        [35.4, 35.4]
    )
    assert table.loc["blind", "rank"] == table.loc["frequent-sense", "rank"]
    assert table["Child distance"].is_monotonic_increasing
    assert "| human | 0.0 | 35.4 | – | 79 / 33 | 81 / 38 | 39 / 21 | 62 / 26 | 60 / 26 |" in (
        page().replace("**", "")
    )


def test_a_story_typed_naturally_is_the_studys_story(mirror):
    for story in load_study().stories:
        text, start, end = story.target.text, story.target.start, story.target.end
        typed = re.sub(r" ([.,!?])", r"\1", f"{text[:start]}[{text[start:end]}]{text[end:]}")
        assert marked_target(typed.capitalize(), "typed") == story.target


def test_builtin_data_repeats_no_study_sentence(mirror):
    def sentences(data):
        targets = [t for examples in data.corpus.values() for t in examples]
        targets += [story.target for story in data.stories]
        parts = [part for t in targets for part in [t.text, *re.split(r"[.!?]", t.text)]]
        return {" ".join(re.findall(r"[\w']+", part)) for part in parts} - {""}

    assert {s for s in sentences(load_builtin()) & sentences(load_study()) if " " in s} == set()


def test_no_study_sentence_is_stored(mirror, tmp_path):
    harness.run(noisy(), "wsd-*", "study", quiet=True)
    assert measured_models() == {"noisy"}
    stored = " ".join(p.read_text() for p in (tmp_path / "results").rglob("*.*"))
    assert not [story.item for story in load_study().stories if story.target.text in stored]
