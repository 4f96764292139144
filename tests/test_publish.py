"""`harness publish`, and the leaderboard that the project itself publishes."""

import json
import os
import re
import shutil
import subprocess
from html import unescape
from pathlib import Path

import pytest

import harness
from harness import LocalWeights, Model, UsageError
from harness.publishing import check_published
from harness_tasks.lexicon.study_data import load_fernald_morikawa, load_rollins
from harness_tasks.wsd.study_data import load_study
from support.commands import ROOT, cli, measured_models, page
from support.encoders import noisy

BOARD = Path("leaderboard")
TASK = "wsd-plausibility"


def run(models, out="results", tasks=TASK):
    return harness.run(models, tasks, "builtin", out, quiet=True)


def contents(folder):
    files = [path for path in Path(folder).rglob("*") if path.is_file() and path.name != ".lock"]
    return {path.relative_to(folder): path.read_bytes() for path in files}


def test_folders_merge_to_the_same_bytes_in_any_order():
    run(noisy("one"), "a")
    run("mutual-information", "b", "lexicon")
    assert cli("publish", "a").returncode == cli("publish", "b").returncode == 0
    harness.publish(["b", "a"], "other", quiet=True)
    assert measured_models(BOARD) == {"one", "mutual-information"}
    assert contents(BOARD) == contents("other")
    assert cli("publish", "--check").returncode == 0
    for link in re.findall(r"\]\(([^#)]+)\)", page(BOARD)):
        assert (BOARD / link).is_file()


def test_a_single_result_file_is_published_without_its_neighbours():
    run([noisy("one"), noisy("two")])
    harness.publish(next(Path("results/records/results").glob("one_*")), quiet=True)
    assert measured_models(BOARD) == {"one"}
    shutil.copy(next(Path("results/records/results").glob("two_*")), "sent.json")
    harness.publish("sent.json", quiet=True)
    assert measured_models(BOARD) == {"one", "two"}


def edit_score(path, **fields):
    record = json.loads(path.read_text())
    record["scores"][0] |= fields
    path.write_text(json.dumps(record))


@pytest.mark.parametrize(
    ("pattern", "damage", "fault"),
    [
        ("README.md", lambda p: p.write_text(p.read_text().replace("one", "two")), "is stale"),
        ("index.html", Path.unlink, "is stale"),
        ("records/results/*", lambda p: edit_score(p, low=0.0), "scores.csv is stale"),
        ("records/results/*", lambda p: edit_score(p, value=101.0), "outside its interval"),
        ("records/results/*", lambda p: shutil.copy(p, p.with_stem("copy")), "there twice"),
        ("records/results/*", lambda p: p.write_text("{"), "is damaged"),
        ("records/models/*", Path.unlink, "lacks its model's"),
    ],
)
def test_the_check_finds(pattern, damage, fault):
    run(noisy("one"))
    harness.publish(quiet=True)
    damage(next(BOARD.glob(pattern)))
    before = contents(BOARD)
    assert any(fault in line for line in check_published(BOARD))
    assert contents(BOARD) == before


def test_a_failed_check_exits_with_1():
    assert cli("publish", "--check").returncode == 1


def test_results_from_other_data_never_share_a_ranking():
    run(noisy("old"), "a")
    run(noisy("new"), "b")
    for path in Path("b/records").rglob("*.json"):
        path.write_text(path.read_text().replace('"data_fingerprint": "', '"data_fingerprint": "2'))
    harness.publish("a", quiet=True)
    before = contents(BOARD)
    with pytest.raises(UsageError, match="another version or data"):
        harness.publish("b", quiet=True)
    assert contents(BOARD) == before
    harness.publish("b", replace=True, quiet=True)
    assert measured_models(BOARD) == {"new"}
    assert "Out of date: old" in page(BOARD)


def test_a_name_is_not_taken_over_by_other_weights():
    for folder in "ab":
        (weights := Path(f"weights-{folder}")).mkdir()
        (weights / "file").write_text(folder)
        run(Model("mine", lambda context: noisy(), weights=LocalWeights(weights)), folder)
    with pytest.raises(UsageError, match="other weights"):
        harness.publish(["a", "b"], quiet=True)


def test_a_rerun_replaces_its_result_but_may_not_drop_others():
    run(noisy("one"), "a", [TASK, "wsd-verbs"])
    harness.publish("a", quiet=True)
    run(noisy("one", salt="2"), "b")
    with pytest.raises(UsageError, match="lacks wsd-verbs"):
        harness.publish("b", quiet=True)
    run(noisy("one", salt="2"), "b", [TASK, "wsd-verbs"])
    harness.publish("b", quiet=True)
    assert contents(BOARD / "records/results").items() < contents("b/records/results").items()
    assert check_published(BOARD) == []


def test_own_data_is_published_only_by_name():
    cli("template", "private")
    harness.run("bag-of-words", ["wsd-own", TASK], ["builtin", "private"], quiet=True)
    harness.publish(quiet=True)
    assert not any(b"private" in content for content in contents(BOARD).values())
    with pytest.raises(UsageError, match="no current results on not-private data"):
        harness.publish(data="not-private", quiet=True)
    harness.publish(data=["private"], quiet=True)
    assert "(private data)" in page(BOARD)


@pytest.mark.parametrize("name", ["README.md", "index.html"])
def test_a_users_own_page_is_never_replaced(name):
    run(noisy("one"))
    BOARD.mkdir()
    (BOARD / name).write_text("mine")
    with pytest.raises(UsageError, match="Choose another --out"):
        harness.publish(quiet=True)
    assert contents(BOARD) == {Path(name): b"mine"}


STEPS = """<script>
const shown = () => [...document.querySelectorAll("tbody tr:not([hidden]) .name")];
const names = () => shown().map(cell => cell.textContent);
const found = {width: innerWidth, overflow: document.documentElement.scrollWidth > innerWidth};
const sort = document.querySelector("th.figure button");
found.ranked = names(); sort.click(); found.rising = names(); sort.click(); found.falling = names();
form.words.value = "SCRIPT"; form.dispatchEvent(new Event("input")); found.filtered = names();
found.loaded = performance.getEntriesByType("resource").length;
parent.postMessage(JSON.stringify(found), "*");
</script>"""
PHONE = """<iframe src="steps.html" width=375></iframe>
<script>onmessage = (event) => { document.body.textContent = event.data }</script>"""


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
def test_the_page_sorts_and_filters_in_a_browser_at_phone_width():
    odd = "a|b <script>document.body.remove()</script>"
    run([noisy(name, salt=name) for name in (odd, "two", "three")], tasks="wsd-*")
    harness.publish(quiet=True)
    Path("steps.html").write_text((BOARD / "index.html").read_text("utf-8") + STEPS, "utf-8")
    Path("phone.html").write_text(PHONE)
    quiet = ["background-networking", "component-update", "sync", "gpu", "quic"]
    command = ["chromium", "--headless", "--no-first-run", *(f"--disable-{x}" for x in quiet)]
    command += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command += ["--user-data-dir=profile", "--virtual-time-budget=3000", "--dump-dom"]
    command.append(Path("phone.html").resolve().as_uri())
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120).stdout
    found = json.loads(unescape(re.search(r"<body>(.*)</body>", dom)[1]))
    assert (found["width"], found["overflow"], found["loaded"]) == (375, False, 0)
    assert sorted(found["ranked"]) == [odd, "three", "two"]
    assert found["falling"] == found["ranked"] == found["rising"][::-1]
    assert found["filtered"] == [odd]


def test_the_published_leaderboard_holds_no_sentence_of_the_studies(mirror):
    senses = load_study()
    sentences = {t.text for targets in senses.corpus.values() for t in targets}
    sentences |= {story.target.text for story in senses.stories}
    for corpus in (load_rollins(), load_fernald_morikawa()):
        sentences |= {" ".join(utterance.words) for utterance in corpus.utterances}
    runs = {tuple(re.findall("[a-z']+", text.lower())) for text in sentences}
    runs = {run for run in runs if len(run) >= 4}
    texts = {path: text for path, text in contents(ROOT / BOARD).items() if path.suffix != ".png"}
    assert len(texts) > 100
    lines = {line.lower() for text in texts.values() for line in text.decode().splitlines()}
    beginnings = {run[:4] for run in runs}
    for words in {tuple(re.findall("[a-z']+", line)) for line in lines if "base64" not in line}:
        for start in range(len(words) - 3):
            if words[start : start + 4] in beginnings:
                assert not any(words[start:end] in runs for end in range(start, len(words) + 1))
