"""A user's situations, as a table and as CHAT transcripts."""

from dataclasses import replace
from pathlib import Path

import pytest

import harness
from harness_tasks.lexicon.builtin_data import FOLDER, load_builtin
from harness_tasks.lexicon.corpus import Utterance
from harness_tasks.lexicon.own_data import load_folder
from support.commands import read_csv
from support.own_folders import assert_faults, write_files, write_table

CHAT = "@UTF8\n@Begin\n@Participants:\tMOT Mother,\n\tSAM Target_Child\n"


def load():
    return load_folder(Path("data"))


def test_naturally_typed_situations_give_the_clean_corpus():
    situations, gold = (read_csv(FOLDER / f"{n}.csv") for n in ("situations", "gold_lexicon"))
    situations["utterance"] = [
        f"“{text.capitalize().replace(' ', ', ', 1)}!”".replace("'", "’")
        for text in situations["utterance"]
    ]
    for column in ("objects", "intended"):
        situations[column] = situations[column].str.title().str.replace(" ", ", ")
    situations.loc[situations["recording"].eq(situations["recording"].shift()), "recording"] = ""
    gold["word"] = gold["word"].str.capitalize().str.replace("'", "’")
    write_table("data/Situations.xlsx", [list(situations), *situations.values.tolist()])
    write_files({"Gold lexicon.csv": gold.to_csv(sep=";", index=False)})
    assert load() == replace(load_builtin(), name="own data")


def test_only_utterances_and_objects_are_needed():
    assert load_folder(write_files({"notes.txt": ""})) is None
    write_files({"situations.csv": "speaker,utterance,objects\nm,NA null nan =1+1,NA\nm,Hi!,-"})
    assert load().name == "own data"
    assert load().utterances == [
        Utterance(("na", "null", "nan", "=1+1"), ("na",)),
        Utterance(("hi",), ()),
    ]


def test_every_fault_of_the_tables_is_listed():
    header = "utterance,objects,intended,speaker gaze\n"
    gold = "word,object\ncat,dog\ndog,cow\nbig dog,dog\n"
    rows = "a dog,dog spoon,spon,\na dog,dog,daddy,dogg\na dog,dog,,child\n"
    write_files({"situations.csv": header + rows, "gold_lexicon.csv": gold})
    assert_faults(
        load,
        ("situations.csv, row 2", "Is it 'spoon'?"),
        ("situations.csv, row 3", "'dogg' (speaker_gaze)"),
        ("gold_lexicon.csv, row 2", "word 'cat'"),
        ("gold_lexicon.csv, row 3", "object 'cow'"),
        ("gold_lexicon.csv, row 4", "one word"),
    )


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        ({"situations.csv": 'utterance,objects\nhi,"teddy bear, cup"'}, "teddy_bear"),
        ({"situations.csv": "utterance,objects,intented\nhi,a,a"}, "Name it intended"),
        ({"situations.csv": "utterance,objects,gaze\nhi,a,a"}, "speaker_gaze or listener_gaze"),
        ({"situations.csv": "utterance,objects\nhi,a", "gold.csv": ""}, "gold_lexicon.csv"),
        ({"gold_lexicon.csv": "word,object\na,a"}, "needs a table 'situations'"),
        ({"a.cha": CHAT + "*MOT:\thi .\n"}, "no utterance has a tier %xobj"),
        ({"a.cha": "*MOT:\thi\n%xobj:\ta", "situations.csv": "utterance,objects\nhi,a"}, "Keep"),
    ],
)
def test_an_unclear_folder_is_refused(files, fault):
    write_files(files)
    assert_faults(load, (fault,))


def test_a_transcript_gives_what_the_child_heard():
    body = (
        "*MOT:\tLook , &-um <a big> [/] a dog(gie)\n\txxx dax@n +... \x151_20\x15\n"
        "%mor:\tn|dog\n%xobj:\tDog, ball,\n\tcup\n%xint:\tdog\n%int:\trising\n@Comment:\tx\n"
        "*SAM:\tball .\n%xobj:\tball\n\n*MOT: All gone!\n*MOT:\t0 .\n%XOBJ: cup\n@End\n"
    )
    write_files({"Day 1.CHA": "\ufeff" + (CHAT + body).replace("\n", "\r\n")})
    assert load().utterances == [
        Utterance(("look", "a", "doggie", "dax"), ("dog", "ball", "cup"), ("dog",), "Day 1"),
        Utterance(("all", "gone"), (), (), "Day 1"),
        Utterance((), ("cup",), (), "Day 1"),
    ]


def test_every_faulty_line_of_a_transcript_is_listed():
    body = "*MOT:\thi .\n%xobj:\ta\n%xobj:\tb\n*MOT hi .\n*MOT:\thi .\n%obj:\ta\n"
    write_files({"a.cha": CHAT + body})
    assert_faults(load, ("line 7", "already"), ("line 8", "(*MOT:)"), ("line 10", "Is it %xobj?"))


@pytest.mark.parametrize(
    ("intended", "gold", "measures"),
    [("", "", set()), ("dog", "", {"referent_f"}), ("", "word,object\nDog!,dog", {"lexicon_f"})],
)
def test_the_gold_and_the_intentions_are_optional(intended, gold, measures):
    rows = f"utterance,objects,intended\nA dog!,dog,{intended}\nA cup.,cup,\n"
    write_files({"situations.csv": rows} | ({"gold_lexicon.csv": gold} if gold else {}))
    run = harness.run("readout-without-vectors", "lexicon", "data", quiet=True)
    assert run.ok
    assert set(run.scores["metric"]) & {"referent_f", "lexicon_f"} == measures
