"""The leaderboard, the CSV files and the terminal table."""

import re
from html import unescape
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import harness
from harness import Column, ModelDetails, Reference, Score, ScoreKey, Table, UsageError
from harness.identity import TaskIdentity
from harness.records import TaskCard
from harness.reports.boards import build_boards
from harness.reports.drawing import draw
from harness.reports.entries import Entry
from harness.reports.escaping import markdown_text, printable
from harness.reports.grid import grid
from harness.reports.pictures import pictures_of
from support.commands import cli, page, read_csv
from support.encoders import noisy

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def test_the_csv_columns():
    run = harness.run("bag-of-words", data="builtin", quiet=True)
    scores, items = (Path("results", name).read_text() for name in ("scores.csv", "items.csv"))
    assert scores.startswith(
        "data,model,variant,task,protocol,condition,cue,metric,value,low,high,n,source\n"
    )
    assert items.startswith(
        "data,model,variant,task,item,word,condition,cue,cos_dominant,cos_subordinate\n"
    )
    assert re.search(
        r"\nbuiltin,bag-of-words,,wsd-verbs,blind,control,subordinate,dominant_pct,([\d.]+,){3}39,"
        r"measured\n",
        scores,
    )
    assert read_csv("results/scores.csv")["value"].tolist() == pytest.approx(
        run.scores["value"].tolist()
    )
    assert "Children never heard\nthese stories" in page()


@given(st.text("ab_*`[]()<>&;#|\\~!$ \n\x1b", min_size=1, max_size=12).filter(str.strip))
@example("a|b <script>")
@example("a\\|b")
@example("&amp; _a_ a_b_c")
def test_text_stays_text_in_a_markdown_table(text):
    html = MARKDOWN.render(f"| h | i |\n|-|-|\n| {markdown_text(text)} | end |")
    first, second = re.findall(r"<td>(.*?)</td>", html)
    assert "<" not in first
    assert (unescape(first), second) == (printable(text).strip(), "end")


def test_odd_names_stay_text_everywhere(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "160")
    names = ["a|b <script>", "=1+1", "[/red]\x1b[2J:smile:", "NA"]
    harness.run([noisy(name) for name in names], "wsd-*,lexicon", "builtin")
    html, printed = MARKDOWN.render(page()), capsys.readouterr()
    assert "<strong>a|b &lt;script&gt;</strong>" in html
    assert "<script>" not in html
    assert "[/red]\\x1b[2J:smile:" in printed.out
    assert "\x1b" not in printed.out + printed.err
    for name in ("scores.csv", "items.csv"):
        assert {"'=1+1", "NA", "a|b <script>"} < set(read_csv(f"results/{name}")["model"])


@pytest.mark.parametrize("width", [50, 80, 200])
def test_the_terminal_cuts_no_figure(width):
    printed = cli(
        "run", "--models", "baseline", "--tasks", "wsd-*", "--data", "builtin", COLUMNS=width
    ).stdout
    pairs = re.compile(r"\d+ / \d+")
    assert sorted(pairs.findall(printed)) == sorted(pairs.findall(page()))
    assert max(map(len, printed.splitlines())) <= width


def test_a_published_row_stays_until_all_its_tasks_are_measured():
    gap = Column("Gap", (ScoreKey("a", "gap"), ScoreKey("b", "gap")), "mean-absolute")
    table, details = Table("T", "", (), gap, lower_is_better=True), ModelDetails("m")
    paper = Reference(details, "published", [Score("gap", -4)])
    cards = [
        TaskCard(
            identity=TaskIdentity(task, "1", "d", "", None),
            description="",
            table=table,
            references=[paper],
        )
        for task in "ab"
    ]

    def rows(measured):
        entries = [Entry("d", task, details, "published", paper.scores) for task in "ab"]
        entries += [Entry("d", t, details, "measured", [Score("gap", v)]) for t, v in measured]
        return [(r.rank, r.source, r.cell(gap)) for r in build_boards(cards, entries)[0].rows]

    assert rows([("a", 1)]) == [(1, "published", "4.0"), (None, "measured", "–")]
    assert rows([("a", 1), ("b", -2)]) == [(1, "measured", "1.5")]


def variant_board(values):
    gap = Column("Gap", (ScoreKey("a", "gap"),))
    identity, table = TaskIdentity("a", "1", "d", "", None), Table("T", "", (), gap, curve=gap)
    card = TaskCard(identity=identity, description="", table=table, references=[])
    entries = [Entry("d", "a", ModelDetails("Children"), "human", [Score("gap", 35)])]
    entries += [
        Entry("d", "a", ModelDetails("$m"), "measured", [Score("gap", value)], variant=variant)
        for variant, value in values.items()
    ]
    return build_boards([card], entries)


def test_variants_stand_apart_and_their_seeds_share_a_row():
    seeds = {f"weights=random seed={seed}": value for seed, value in enumerate([1, 2, 6])}
    main, variants = variant_board({"": 20, "layers=3": 99, **seeds})
    assert [(row.label, row.rank) for row in main.rows] == [("Children", None), ("$m", 1)]
    assert {column.heading: list(map(str, column.cells[1:])) for column in grid(variants)[2:]} == {
        "Variant": ["–", "layers=3", "weights=random, 3 seeds"],
        "Gap": ["20.0", "99.0", "3.0"],
        "SD over seeds": ["–", "–", "2.6"],
    }


def test_layers_and_checkpoints_are_plotted_in_order_against_the_children():
    layers = {"layers=10": 3, "layers=9": 2, "layers=9+10": 50}
    checkpoints = {"checkpoint=final": 9, "checkpoint=1000": 8, "checkpoint=200": 7}
    pictures = pictures_of(variant_board(layers | checkpoints)[1])
    assert [[(p.x, p.y) for p in picture.series["$m"]] for picture in pictures] == [
        [(9, 2), (10, 3)],
        [(200, 7), (1000, 8), ("final", 9)],
    ]
    for picture in pictures:
        assert picture.levels == (("Children", 35),)
        assert draw(picture, "").startswith(b"\x89PNG")


@pytest.mark.parametrize("name", ["README.md", "scores.csv", "items.csv"])
def test_a_users_own_file_is_never_replaced(name):
    Path(name).write_text("mine")
    with pytest.raises(UsageError, match="Choose another --out"):
        harness.run("bag-of-words", out=".")
    assert Path(name).read_text() == "mine"
