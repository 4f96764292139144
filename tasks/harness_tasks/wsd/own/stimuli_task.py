"""A user's experiment, scored as the study's are."""

import hashlib
from collections import Counter
from dataclasses import replace
from pathlib import Path

from harness import Benchmark, Column, ModelDetails, Reference, ScoreKey, Table, markdown_text
from harness_tasks.wsd.benchmark import build_benchmark
from harness_tasks.wsd.design import Experiment
from harness_tasks.wsd.own.stimuli import OwnExperiment, read_experiment
from harness_tasks.wsd.scoring import score_cells


def prepare(task: str, folder: Path) -> Benchmark | None:
    own = read_experiment(folder)
    if own is None:
        return None
    experiment, children = Experiment(task, "", own.conditions), own.data.children
    references = []
    if children and own.group:
        scores = score_cells(experiment, children, None, children)
        references.append(Reference(ModelDetails(own.group), "human", scores))
    benchmark = build_benchmark(experiment, own.data, _table(task, own), references)
    # In the study these are fixed. Here a user may edit them, and they move the scores.
    design = [
        [(cell.condition, cell.cue, children and children[cell]) for cell in condition.cells]
        for condition in own.conditions
    ]
    fingerprint = hashlib.sha256(ascii((benchmark.fingerprint, design)).encode()).hexdigest()
    return replace(benchmark, fingerprint=fingerprint, contents=_contents(own))


def _contents(own: OwnExperiment) -> list[str]:
    stories, children = own.data.stories, own.data.children
    sizes = Counter(story.cell for story in stories)
    counts = list(map(len, own.data.corpus.values()))
    lines = [
        f"Stories: {len(stories):,}. Words: {len({story.word for story in stories}):,}.",
        f"Examples: {sum(counts):,} from {own.source}, at least {min(counts):,} for each sense.",
    ]
    if own.unused_examples:
        lines.append(f"Examples of senses that no story has: {own.unused_examples:,}.")
    for condition in own.conditions:
        first, second = condition.cells
        control = f" (from {condition.control})" if condition.control else ""
        answers = f"; {own.group}: {children[first]:g}% / {children[second]:g}%" if children else ""
        lines.append(
            f"Condition {condition.name}: {sizes[first]} with a dominant cue / {sizes[second]} "
            f"with a subordinate one{control}{answers}."
        )
    return lines if children else [*lines, "There is no table of children's figures."]


def _table(task: str, own: OwnExperiment) -> Table:
    def over_conditions(metric: str) -> tuple[ScoreKey, ...]:
        return tuple(ScoreKey(task, metric, condition.name) for condition in own.conditions)

    sensitivity = Column("Mean sensitivity", over_conditions("sensitivity"), "mean")
    if own.data.children:
        rank_by = Column("Child distance", over_conditions("child_distance"), "mean-absolute")
        ranking = (
            "**lower is more child-like**. It is the absolute difference between a model's "
            "sensitivity and the children's"
        )
    else:
        rank_by = sensitivity
        ranking = "**higher means more use of context**. It is the sensitivity"
    facts = "\n".join(f"- {markdown_text(line)}" for line in _contents(own))
    caption = f"""\
A model chooses the sense whose example sentences give a story's target the more similar vector.
Each pair of figures is the **percentage of dominant choices** when the story cues the dominant
sense / when it cues the subordinate one, and the gap between them is the *sensitivity*.

**{rank_by.heading}** sets the rank, and {ranking}, in percentage points, averaged over the
conditions. With few stories, close ranks mean little.

{facts}"""
    columns = tuple(
        Column(
            condition.name,
            tuple(ScoreKey(task, "dominant_pct", c.condition, c.cue) for c in condition.cells),
            digits=0,
        )
        for condition in own.conditions
    )
    return Table(
        "Word senses: your own stimuli",
        caption,
        columns,
        rank_by=rank_by,
        lower_is_better=bool(own.data.children),
        legend="Pairs: % dominant choices with a dominant / a subordinate cue.",
        curve=sensitivity,
    )
