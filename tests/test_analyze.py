"""`harness analyze` as its users meet it: the paper's numbers, their models, the folder."""

import re
import sys
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest
from matplotlib.figure import Figure

import harness
from harness import Model, ModelDetails, UsageError
from harness.analysis.measured import MeasuredResults
from harness.analysis.subjects import choose_subjects
from harness.identity import ModelIdentity, TaskIdentity
from harness.records import ModelCard, Result, TaskCard
from harness.registry import load_registry
from harness.store import Store
from harness_tasks.wsd import VERSION
from harness_tasks.wsd.design import CHILDREN, EXPERIMENTS, VERBS
from harness_tasks.wsd.scoring import score_cells
from support.commands import ROOT, cli, page, read_csv, write_plugin
from support.encoders import noisy

PAPER = {
    ("dominant bias", "log size"): (-1.47, -3.01, 0.08),
    ("dominant bias", "log pretraining"): (-1.53, -2.30, -0.75),
    ("wsd-coherent", "log size"): (5.36, 2.07, 8.64),
    ("wsd-coherent", "log pretraining"): (3.81, 2.16, 5.47),
    ("wsd-coherent", "prior context"): (-9.98, -16.18, -3.78),
    ("global-plausibility", "log size"): (3.37, -0.35, 7.09),
    ("global-plausibility", "log pretraining"): (0.12, -1.74, 1.98),
    ("verb-event", "log size"): (7.57, 3.48, 11.67),
    ("verb-event", "log pretraining"): (-0.30, -2.35, 1.74),
    ("verb-lexical", "log size"): (1.73, -0.87, 4.34),
    ("verb-lexical", "log pretraining"): (0.16, -1.14, 1.45),
}
DOC = (ROOT / "docs/analysis.md").read_text(encoding="utf-8")
OUT = Path("results/analysis")


def measure(name, percent=50, variant="", experiments=EXPERIMENTS, version=VERSION, **details):
    """Stores study results whose every cell is `percent`."""
    store = Store(Path("results"), pytest.fail)
    model = ModelIdentity(name, None, "v1", None, 0, {}, variant)
    details = replace(ModelDetails(name, "", 100, 1), **details)
    store.put(ModelCard(identity=model, details=details))
    for experiment in experiments:
        task = TaskIdentity(experiment.task, version, "study", "data", None)
        store.put(TaskCard(identity=task, description="", table=None, references=[]))
        cells = dict.fromkeys(experiment.cells, percent)
        store.put(
            Result(
                model=model,
                task=task,
                counted_million_parameters=None,
                device="cpu",
                dtype=None,
                seconds=0,
                finished=datetime.now(UTC),
                scores=score_cells(experiment, cells, None, CHILDREN),
                items=[],
            )
        )


def chosen(source="all"):
    """The number of subjects, each measured one's distinct cell values, and the notes."""
    registry = load_registry(pytest.fail)
    analysis = registry.analyses["wsd"].item
    entries, stale = MeasuredResults(Path("results"), registry, pytest.fail).entries(analysis)
    subjects, notes = choose_subjects(analysis, entries, source)
    cells = {
        s.details.name: {value for key, value in s.scores.items() if key.metric == "dominant_pct"}
        for s in subjects
        if s.source == "measured"
    }
    return len(subjects), cells, "\n".join(stale + notes)


def test_the_published_figures_give_the_papers_table():
    finished = cli("analyze", "--source", "published", HF_HUB_OFFLINE=1)
    assert (finished.returncode, finished.stderr) == (0, f"The analysis is {OUT}/README.md\n")
    rows = [re.split(" {2,}", line) for line in finished.stdout.split("\n\n")[0].splitlines()[2:]]
    printed = {(row[0], row[1]): row[2:5] for row in rows}
    unrounded = read_csv(OUT / "wsd_coefficients.csv").set_index(["outcome", "term"])
    for key, paper in PAPER.items():
        assert tuple(map(float, printed[key])) == pytest.approx(paper, abs=0.0101)
        assert tuple(unrounded.loc[key][:3]) == pytest.approx(paper, abs=0.01)
        assert "{} [{}, {}]".format(*printed[key]) in DOC
    linked = set(re.findall(r"\]\((.+?)\)", page(OUT)))
    assert linked == {path.name for path in OUT.glob("wsd_*")}
    assert len(linked) == 7 * 3 + 5 * 2
    assert not Path("cache").exists()


def test_a_measured_model_replaces_its_published_row_only_as_a_whole():
    measure("gpt2", 10)
    measure("elmo", 20, experiments=[VERBS])
    measure("half-done", experiments=[VERBS])
    count, cells, notes = chosen()
    assert (count, cells) == (45, {"gpt2": {10}})
    assert "wsd-coherent, wsd-plausibility too, elmo keeps its published figures" in notes
    assert "half-done is left out" in notes
    assert chosen("measured")[:2] == (1, {"gpt2": {10}})


def test_variants_are_left_out_and_a_series_counts_once():
    for name in ("series", "finished", "gpt2"):
        measure(name, 10, "checkpoint=900")
        measure(name, 20, "checkpoint=1000")
        measure(name, 30, "checkpoint=2000 layer=1")
    measure("finished", 40)
    measure("layers", 50, "layer=1")
    for name in ("a/b@step900", "a/b@step1000", "a/c", "a/c@v2", "a/d@1"):
        measure(f"hf:{name}", 60)
    measure("hf:a/d", pretraining_gb=None)
    count, cells, notes = chosen()
    revisions = {"hf:a/b@step1000": {60}, "hf:a/c": {60}, "hf:a/d@1": {60}}
    assert (count, cells) == (50, {"series": {20}, "finished": {40}, **revisions})
    assert all(text in notes for text in ("step 1000", "layers", "hf:a/b@step900"))


def test_results_of_another_task_version_never_join_the_published_ones():
    measure("old", version="0")
    count, _, notes = chosen()
    assert count == 45
    assert "another version of the task" in notes


def test_a_real_run_enters_the_fits(mirror):
    # Named like a family, which it must not join.
    mine = Model("t5", lambda context: noisy(), million_parameters=30, pretraining_gb=0.5)
    run = harness.run([mine, "frequent-sense"], "wsd-*", "study", device="cpu", quiet=True)
    registry = load_registry(pytest.fail)
    analysis = registry.analyses["wsd"].item
    entries, _ = MeasuredResults(Path("results"), registry, pytest.fail).entries(analysis)
    found = analysis.analyze(choose_subjects(analysis, entries, "all")[0])
    exhibits = {exhibit.name: exhibit for exhibit in found.exhibits}
    assert exhibits["variances"].frame[["models", "families"]].values.tolist() == [[46, 15]] * 9
    cell = run.scores.query("model == 't5' and condition == 'control'")["value"].item()
    cells = exhibits["cells"].frame.set_index("model")
    assert cells.loc["t5", "control subordinate"] == round(cell)
    exhibits["figure-4-verbs"].draw(figure := Figure())
    keys = [text.get_text() for legend in figure.legends for text in legend.get_texts()]
    assert (len(keys), keys[-1]) == (15, "1: t5")


@pytest.mark.filterwarnings("error")
def test_few_models_with_odd_names(capsys):
    names = ["a|b <script>", "=1+1", r"$x_1$ \frac $\oops$", "[模型]\x1b--50%"]
    for name in names:
        measure(name)
    measure("unsized", pretraining_gb=None)
    measure("counting", family="baseline")
    done = harness.analyze(source="measured")
    assert not done.ok
    assert "wsd_coefficients" not in done.tables
    assert set(done.tables["wsd_models"].query("in_fits")["model"]) == set(names)
    said = capsys.readouterr().err
    assert "at least 10 models in 5 families, and has 4 in 4" in said
    assert re.search("unsized.*--pretraining", said)
    assert re.search("counting.*Baselines", said)
    assert r"| a\|b &lt;script&gt; |" in page(OUT)
    assert "'=1+1" in set(read_csv(OUT / "wsd_cells.csv")["model"])
    latex = (OUT / "wsd_cells.tex").read_text(encoding="utf-8")
    assert r"a\textbar{}b \textless{}script\textgreater{} &" in latex
    assert r"\$x\_1\$ \textbackslash{}frac" in latex
    assert r"{[}模型]\textbackslash{}x1b-{}-50\% &" in latex


@pytest.fixture
def install(monkeypatch):
    """Installs an analysis, and stores a result on `builtin`, which the study's analysis skips."""
    harness.run("frequent-sense", "wsd-coherent", "builtin", device="cpu", quiet=True)

    def install(name, source):
        write_plugin(name, source)
        monkeypatch.syspath_prepend("site")

    yield install
    for path in Path("site").glob("*.py"):
        sys.modules.pop(path.stem, None)


EXAMPLE = re.search("```python\n(.*?)```", DOC, re.DOTALL)[1]


def test_a_third_party_adds_an_analysis_and_a_broken_one_fails_alone(install):
    install("documented", EXAMPLE)
    install("escaping", EXAMPLE.replace('"bias", "Bias"', '"b", "B"').replace('"table"', '"../t"'))
    done = harness.analyze(source="measured", quiet=True)
    assert list(done.tables) == ["bias_table"]
    assert list(done.tables["bias_table"]["model"]) == ["frequent-sense"]
    assert done.figures["bias_bars"].read_bytes().startswith(b"\x89PNG")
    (gap,) = done.gaps
    assert gap.startswith("b: The analysis failed: the name '../t'")


def test_only_the_last_analysis_is_replaced(install):
    install("documented", EXAMPLE)
    OUT.mkdir()
    (OUT / "notes.txt").write_text("mine")
    (OUT / "bias_table.tex").write_text("mine")
    with pytest.raises(UsageError, match=r"bias_table\.tex was not written by"):
        harness.analyze(source="measured")
    (OUT / "bias_table.tex").unlink()
    assert harness.analyze(source="measured").ok

    (OUT / "bias_table.csv").write_text("edited")
    with pytest.raises(UsageError, match=r"bias_table\.csv has changed"):
        harness.analyze(source="measured")
    (OUT / "bias_table.csv").rename(OUT / "edited.csv")
    for card in Path("results/records/models").iterdir():
        card.unlink()
    assert not harness.analyze(source="measured").ok
    assert {path.name for path in OUT.glob("[!.]*")} == {"README.md", "notes.txt", "edited.csv"}
    assert "Out of date: frequent-sense" in page(OUT)


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"source": "paper"}, "no source 'paper'"),
        ({"source": "measured"}, "results holds no results"),
        ({"results": "reslts"}, "reslts holds no results"),
        ({"out": __file__}, "can't be written"),
        ({"out": "."}, "README.md was not written by"),
    ],
)
def test_a_wrong_call_is_refused(options, advice):
    Path("README.md").write_text("mine")
    with pytest.raises(UsageError, match=advice):
        harness.analyze(**options)
    assert [path.name for path in Path().iterdir()] == ["README.md"]
