"""A user's stories, example sentences and children's figures."""

import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import harness
from harness_tasks.own_files.table import Row
from harness_tasks.wsd.builtin_data import FOLDER, SENSES
from harness_tasks.wsd.design import CHILDREN
from harness_tasks.wsd.own.stimuli import read_experiment
from harness_tasks.wsd.own.tagged_rows import target_of
from support.commands import page, read_csv
from support.encoders import Function, noisy
from support.own_folders import assert_faults, write_files, write_table

pytestmark = pytest.mark.usefixtures("in_process")

COLUMNS = ["word", "condition", "cue", "dominant_sense", "subordinate_sense", "story"]
HEADER = ",".join(COLUMNS)
COSINES = ["cos_dominant", "cos_subordinate"]
TABLE = "Word senses: your own stimuli (data data)"
# Both words have a sense `animal`, and the encoder below puts the two at opposite ends.
FILES = {
    "sentences.csv": "word,sense,sentence\nbat,animal,x [bat]\nbat,club,y [bat]\n"
    "seal,animal,y [seal]\nseal,stamp,x [seal]\n",
    "stimuli.csv": f"{HEADER}\nbat,Verb,dominant,animal,club,X [bat].\n"
    "Seal,verb,Dominant,Animal,stamp,Y [seals]!\nbat,Verb,subordinate,animal,club,y [bat]\n"
    "seal,Verb,subordinate,animal,stamp,z [seal]\n",
}
BY_FIRST_LETTER = Function(
    lambda t: {"x": [1.0, 0], "y": [0, 1.0], "z": [1.0, 1]}[t.text[0]], "first", "1"
)


def run(models=BY_FIRST_LETTER, tasks="wsd-own"):
    return harness.run(models, tasks, "data", quiet=True)


def read():
    return read_experiment(Path("data"))


def typed(story):
    words = story["sentence"].split()
    words[story["index"]] = f"[{words[story['index']]}]"
    text = re.sub(r" ([.,!?])", r"\1", " ".join(words))
    return ". ".join(part.capitalize() for part in text.split(". "))


def test_ranked_by_sensitivity_and_then_by_each_edit_of_the_childrens_figures():
    write_files(FILES)
    assert run().tables[TABLE]["Mean sensitivity"].tolist() == [75]
    for dominant, distance in [("80%", 25), ("70,5", 34.5)]:
        children = f"condition;cue;dominant pct\nVERB;dominant;{dominant}\nverb;subordinate;30"
        write_files({"children.csv": children})
        table = run().tables[TABLE]
        assert table[["model", "source", "Child distance"]].values.tolist() == [
            ["Children", "human", 0],
            ["first", "measured", distance],
        ]
    assert run().reused == 1


def test_a_changed_control_is_recomputed():
    def sensitivities(control_of_a, control_of_b):
        rows = [
            ["A", "dominant", "x [bat]", control_of_a],
            ["P", "subordinate", "x [bat]", ""],
            ["B", "dominant", "x [bat]", control_of_b],
            ["Q", "subordinate", "y [bat]", ""],
        ]
        rows = [["bat", name, cue, "animal", "club", *rest] for name, cue, *rest in rows]
        write_table("data/stimuli.csv", [[*COLUMNS, "control"], *rows])
        return run().scores.query("metric == 'sensitivity'")["value"].tolist()

    write_files(FILES)
    assert sensitivities("p", "Q") == [0, 100]
    assert sensitivities("Q", "P") == [100, 0]


def test_the_builtin_stories_as_a_users_table_give_the_builtin_scores():
    stories = read_csv(FOLDER / "stories.csv")
    stories[COLUMNS[3:5]] = [SENSES[word] for word in stories["word"]]
    stories["control"] = ["control" if "verb" in name else "" for name in stories["condition"]]
    write_files({"stimuli.csv": stories.to_csv(index=False), "Prototypes.txt": "Builtin\r\n"})
    tasks = "wsd-own,wsd-coherent,wsd-plausibility,wsd-verbs"
    scores = harness.run(noisy(), tasks, "data,builtin", quiet=True).scores
    own, builtin = (
        scores.query("data == @name and metric != 'dominant_bias'")
        .set_index(["metric", "condition", "cue"])["value"]
        .to_dict()
        for name in ("data", "builtin")
    )
    assert len(own) >= 14
    assert own == pytest.approx(builtin)


def test_study_stories_typed_naturally_give_the_published_cosines(mirror, reference):
    stories = read_csv(reference / "wsd/stimuli.csv").query("word == 'band' and task != 'unscored'")
    stories["story"] = [typed(story) for _, story in stories.iterrows()]
    stories["control"] = ["control" if "verb" in name else "" for name in stories["condition"]]
    table = stories[["item", *COLUMNS, "control"]].to_csv(index=False)
    write_files({"stimuli.csv": table, "prototypes.txt": "study"})
    items = run("distilgpt2").items.set_index("item")
    published = read_csv(reference / "wsd/published_cosines.csv").query("model == 'distilgpt2'")
    expected = published.set_index("item").loc[stories["item"], COSINES]
    assert set(zip(items["condition"], items["cue"], strict=True)) == {
        (cell.condition, cell.cue) for cell in CHILDREN
    }
    np.testing.assert_allclose(items.loc[stories["item"], COSINES], expected, rtol=0, atol=1e-5)


def test_unavailable_prototypes_leave_the_other_data_running():
    write_files({"stimuli.csv": FILES["stimuli.csv"], "prototypes.txt": "study"})
    finished = harness.run(noisy(), "wsd-own,wsd-verbs", "data,builtin", quiet=True)
    assert [(p.status, p.task, p.data) for p in finished.problems] == [
        ("unavailable", "wsd-own", "data")
    ]
    assert finished.computed == 1


def test_every_fault_is_listed_before_a_model_loads():
    stimuli = [
        "bat,Verb,dominant,animal,toy,x [bat]",
        "bat,Verb,dominant,animal,club,x bat",
        "bat,Verb,dominant,animal,club,x [dog]",
        "bat,Verb,dom,animal,club,x [bat]",
        "bat,Verb,dominant,club,club,x [bat]",
        "bats,Verb,dominant,animal,club,x [bats]",
        "bat,Vreb,subordinate,animal,club,x [bat]",
        "bat,Noun,dominant,animal,club,[x] [bat]",
        "bat,Verb,dominant,,club,x [bat]",
    ]
    children = "Verb,dominant,0.8\nVerb,dominant,80\nVerb,subordinate,9\nOther,dominant,9\n"
    write_files(
        {
            "stimuli.csv": FILES["stimuli.csv"] + "\n".join(stimuli),
            "sentences.csv": FILES["sentences.csv"]
            + "bat,anmal,a [bat]\nbat,club,a [ ] bat\nseals,stamp,[seals]\nbat,verb,I [bat]",
            "children.csv": f"condition,cue,dominant_pct\n{children}Noun,dominant,5",
        }
    )
    assert_faults(
        lambda: run(harness.Model("unloaded", lambda context: pytest.fail("loaded"))),
        ("stimuli.csv, row 6", "'toy'", "animal, club"),
        ("stimuli.csv, row 7", "no target is marked"),
        ("stimuli.csv, row 8", "'bat/dog'"),
        ("stimuli.csv, row 9", "'dom'"),
        ("stimuli.csv, row 10", "both senses"),
        ("stimuli.csv, row 11", "Is it 'bat'?"),
        ("stimuli.csv, row 12", "no story with a dominant cue"),
        ("stimuli.csv, row 12", "'children' has no row"),
        ("stimuli.csv, row 13", "no story with a subordinate cue"),
        ("stimuli.csv, row 13", "exactly one target"),
        ("stimuli.csv, row 14", "'dominant_sense'"),
        ("sentences.csv, row 6", "Is it 'bat' as 'animal'?"),
        ("sentences.csv, row 8", "Is it 'seal' as 'stamp'?"),
        ("sentences.csv, row 7", "not in its sentence"),
        ("children.csv, row 2", "80% or 0.8%"),
        ("children.csv, row 3", "row 2 has the same"),
        ("children.csv, row 5", "'Other'"),
    )


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"sentences.csv": None}, "need example sentences"),
        ({"stimuli.csv": None}, "need a table 'stimuli'"),
        ({"prototypes.txt": "study"}, "Keep one"),
        ({"sentences.csv": None, "prototypes.txt": "mine"}, "study or builtin"),
        ({"childern.csv": "x"}, "Save it as children.csv"),
        (
            {"sentences.csv": FILES["sentences.csv"].replace("\n", ",Index\n", 1)},
            "index_from_0 or index_from_1",
        ),
    ],
)
def test_an_unclear_folder_is_refused(changes, fault):
    write_files({name: text for name, text in (FILES | changes).items() if text})
    assert_faults(read, (fault,))


def test_items_keep_the_users_ids():
    def write(*ids):
        lines = zip(FILES["stimuli.csv"].splitlines(), ["item", *ids], strict=True)
        write_files(FILES | {"stimuli.csv": "\n".join(map(",".join, lines))})

    write("a1", "a2", "b1", "b2")
    assert run().items["item"].tolist() == ["a1", "a2", "b1", "b2"]
    write("1", "2", "1.0", "3")
    assert_faults(read, ("row 4", "taken"))
    write_files({"stimuli.csv": Path("data/stimuli.csv").read_text().replace("item", "#item")})
    assert [story.item for story in read().data.stories] == [1, 2, 3, 4]


def target(word, story, **index):
    return target_of(Row({"word": word, "story": story, **index}, "row 2"), "story")


@given(
    st.lists(st.sampled_from(["The", "cat,", "“so”", "naïve", "it's", "-"]), max_size=4),
    st.lists(st.sampled_from(["flew.", "hat", "Oh!"]), max_size=3),
    st.sampled_from([("", "bat", ""), ("(", "Bats", ")."), ("", "bat's", "?")]),
    st.integers(0, 1),
)
def test_an_index_equals_brackets_and_is_never_one_off(before, after, parts, base):
    story = " ".join([*before, "".join(parts), *after])
    bracketed = " ".join([*before, "{}[{}]{}".format(*parts), *after])
    column, index = f"index_from_{base}", len(before) + base
    assert target("bat", story, **{column: f"{index}.0"}) == target("bat", bracketed)
    for text in (story, bracketed):
        for wrong in (index - 1, index + 1):
            with pytest.raises(harness.UsageError, match=f"row 2: .*{column}"):
                target("bat", text, **{column: str(wrong)})


@pytest.mark.parametrize(
    ("word", "story", "text", "span"),
    [
        ("橋", "彼は\uff3b橋\uff3dを渡った。", "彼は 橋 を渡った 。", "橋"),
        ("ตา", "คุณ[ตา]มา", "คุณ ตา มา", "ตา"),
        ("कल", "वह [कल] आया।", "वह कल आया ।", "कल"),
        ("café", "Un [Cafe\u0301], merci", "un café , merci", "café"),
        ("ice cream", "An[ ice  cream ]van", "an ice cream van", "ice cream"),
        ("mouse/mice", "Three [mice]…", "three mice …", "mice"),
    ],
)
def test_a_bracketed_span_is_the_target(word, story, text, span):
    found = target(word, story)
    assert (found.text, found.word) == (text, span)


def test_users_text_stays_text():
    def odd(text):
        return (
            re.sub("[vV]erb", "<b>a|*b*", text)
            .replace("bat", "=1+1")
            .lower()
            .replace("seal", "null")
        )

    write_files({name: odd(text) for name, text in FILES.items()})
    assert run().items["word"].tolist() == ["=1+1", "null"] * 2
    assert read_csv("results/items.csv")["word"].tolist() == ["'=1+1", "null"] * 2
    assert "<b>" not in page()
    assert r"Condition &lt;b&gt;a\|\*b\*:" in page()


def test_each_bat_has_its_own_vector_and_a_long_story_names_its_row(toy):
    def write(*stories):
        cues = ["dominant", "subordinate"]
        rows = [["bat", "A", c, "animal", "club", s] for c, s in zip(cues, stories, strict=True)]
        write_table("data/stimuli.csv", [COLUMNS, *rows])

    write_files(FILES)
    write("the [bat] hit the bat", "the bat hit the [bat]")
    computed, reused = run(toy("bert")), run(toy("bert"))
    assert (reused.reused, reused.items["cos_dominant"].nunique()) == (1, 2)
    assert computed.items.equals(reused.items)
    write("the [bat]", "the " * 200 + "[bat]")
    (problem,) = run(toy("bert")).problems
    assert re.search(r"stimuli.csv, row 3 has \d+ tokens, .* limit is 130", problem.cause)
