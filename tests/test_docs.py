"""The docs say what the product does."""

import re

import typer.main

from harness.cli import app
from harness.registry import load_registry
from support.commands import ROOT


def doc(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def test_the_options_of_run_are_documented():
    options = {option.opts[0] for option in typer.main.get_command(app).commands["run"].params}
    assert set(re.findall(r"^\| `(--[\w-]+)`", doc("commands.md"), re.MULTILINE)) == options


def test_the_tutorial_quotes_the_example():
    files = [*ROOT.glob("plugins/example/*/*.py"), ROOT / "plugins/example/pyproject.toml"]
    source = "".join(path.read_text(encoding="utf-8") for path in files)
    tutorial = doc("plugins.md").partition("## From a notebook")[0]
    blocks = re.findall(r"```(?:python|toml)\n(.*?)```", tutorial, re.DOTALL)
    assert [block in source for block in blocks] == [True] * 3


def test_the_tutorials_learner_runs():
    (code,) = re.findall(
        r"```python\n(.*?)```", doc("plugins.md").partition("## A learner")[2], re.S
    )
    exec(code, names := {})
    assert names["finished"].scores.query("metric == 'pairs'")["value"].iloc[0] == 24


def test_every_link_between_pages_leads_somewhere():
    def anchors(path):
        headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
        return {"", *(re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings)}

    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    links = [
        (page.parent / path if path else page, anchor)
        for page in pages
        for path, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text("utf-8"))
    ]
    assert len(links) > 50
    assert [(p, a) for p, a in links if not p.exists() or (a and a not in anchors(p))] == []


def test_the_readme_quotes_the_leaderboard():
    board = (ROOT / "leaderboard/README.md").read_text(encoding="utf-8").replace("**", "")
    rows = [set(line.split(" | ")) for line in board.splitlines()]
    quoted = re.findall(r"^(\| \d.*) \|$", (ROOT / "README.md").read_text("utf-8"), re.MULTILINE)
    assert len(quoted) == 8
    assert [q for q in quoted if not any(set(q.split(" | ")) <= row for row in rows)] == []


def test_each_study_model_has_its_verification_stated():
    section = doc("models.md").partition("## What is verified")[2]
    stated = ", ".join(re.findall(r"^\| ([a-z][^|]*) \|", section, re.MULTILINE)).split(", ")
    models = [offer.item for offer in load_registry(print).models.offers()]
    assert sorted(stated) == sorted(model.name for model in models if model.weights)
