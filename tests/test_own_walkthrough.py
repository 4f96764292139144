"""The walk-through and the template work as written."""

import re
import shlex
from pathlib import Path

import pytest

import harness
from harness_tasks.own_files import limits
from harness_tasks.wsd.builtin_data import SENSES
from support.commands import ROOT, cli, page
from support.encoders import noisy
from support.own_folders import write_files, write_table

DOC = (ROOT / "docs/own-data.md").read_text(encoding="utf-8")
TASKS = ["wsd-own", "wsd-corpus", "lexicon"]


def rows(table):
    lines = [line for line in table.splitlines() if line.startswith("|") and "--" not in line]
    return [[cell.strip(" *") for cell in line.split("|")[1:-1]] for line in lines]


@pytest.mark.parametrize("suffix", [".xlsx", ".csv"])
def test_the_walk_through(suffix):
    text = DOC.partition("## From a spreadsheet")[2].partition("\n## ")[0]
    folder = re.search(r"Make a folder named `(.+?)`", text)[1]
    for name, table in re.findall(r"Save it as `(\w+)`\.\n\n((?:\|.*\n)+)", text):
        write_table(Path(folder, name + suffix), rows(table))
    for command in re.search(r"```sh\n(.*?)```", text, re.DOTALL)[1].splitlines():
        finished = cli(*shlex.split(command.removeprefix("harness ")))
        assert finished.returncode == 0, finished.stderr
    promised, shown = rows(text.partition("**5.**")[2]), rows(page())
    columns = [shown[0].index(heading) for heading in promised[0]]
    # An interval may follow a figure.
    assert [[re.split(r" [\[(]", row[i])[0] for i in columns] for row in shown[:4]] == promised


def test_the_doc_has_the_senses_and_the_limits():
    for word, senses in SENSES.items():
        names = (sense.removeprefix(f"{word}_").replace("_", " ") for sense in senses)
        assert f"| {word} | {', '.join(names)} |" in DOC
    assert [size for _, size in rows(DOC.partition("| Limit | |")[2])] == [
        f"{limits.FILE_BYTES // 10**6} MB",
        f"{limits.UNPACKED_BYTES // 10**6} MB",
        f"{limits.ROWS:,}",
        f"{limits.COLUMNS:,}",
        f"{limits.CELLS // 10**6} million",
        f"{limits.TABLE_CHARACTERS // 10**6} million",
        f"{limits.CELL_CHARACTERS:,}",
        f"{limits.HEADER_ROWS}",
    ]


def test_the_template_is_checked_without_a_model_and_runs_as_it_is():
    assert cli("template").returncode == 0
    checked = cli("check", "my-data", PYTHONPROFILEIMPORTTIME=1)
    assert [task for task in TASKS if f"{task}: ok" in checked.stdout] == TASKS
    assert "Stories: 8." in checked.stdout
    assert "torch" not in checked.stderr
    run = harness.run(noisy(), TASKS, "my-data,my-data/chat-example", quiet=True)
    assert run.ok
    assert set(zip(run.scores["data"], run.scores["task"], strict=True)) == {
        ("chat-example", "lexicon"),
        *(("my-data", task) for task in TASKS),
    }


def test_the_template_adds_nothing_to_a_users_experiment():
    folder = write_files({"Stimuli.xlsx": "mine", "corpus/notes.txt": "mine"})
    assert "wrote nothing, since the folder has Stimuli.xlsx" in cli("template", folder).stdout
    assert not {"stimuli.csv", "children.csv", "bank"} & {p.name for p in folder.rglob("*")}
    checked = cli("check", folder)
    assert checked.returncode == 2
    assert "Stimuli.xlsx: it is damaged" in checked.stderr
