"""The two sense tables and their captions."""

from harness import Column, ScoreKey, Table
from harness_tasks.wsd.design import COHERENT, EXPERIMENTS

_CONDITIONS = [(e.task, condition) for e in EXPERIMENTS for condition in e.conditions]

_COLUMNS = (
    *(
        Column(
            condition.heading,
            tuple(ScoreKey(task, "dominant_pct", c.condition, c.cue) for c in condition.cells),
            digits=0,
        )
        for task, condition in _CONDITIONS
    ),
    Column("Dominant bias", (ScoreKey(COHERENT.task, "dominant_bias"),), digits=0),
)

_METHOD = """\
A short story contains a word with two senses, such as *bat*: a *dominant* sense and a
*subordinate* one. A model chooses the sense whose example sentences give that word the more
similar vector. Each pair of figures is the **percentage of dominant choices** when the story cues
the dominant sense / when it cues the subordinate one. The gap between the two is the
*sensitivity* to that cue: 0 for a listener who ignores the story."""

_CONDITION_KEY = "\n".join(f"- **{c.heading}**: {c.explanation}." for _, c in _CONDITIONS)
_COLUMN_KEY = f"""\
- **Graded sensitivity** weights each choice by its margin, so it also sees a cue that moves a model
  without changing its choice.
{_CONDITION_KEY}
- **Dominant bias**: the percentage of dominant choices over all prior-context and current-context
  stories."""

_STUDY_CAPTION = f"""\
Do models use context to pick a word's sense as 4-year-olds do? These are the stories that children
heard, before choosing a picture, in Rabagliati, Pylkkänen & Marcus (2013) and Cabiddu, Bott, Jones
& Gambi (2022). The method and the *published* rows are from Cabiddu, Nikolaus & Fourtassi (2023).

{_METHOD}

- **Child distance** sets the rank, and **lower is more child-like**. It is the absolute difference
  between a model's sensitivity and the children's, in percentage points, averaged over the five
  conditions. A model that ignores the story scores 35.4.
{_COLUMN_KEY} The paper sets a model's bias against 69%.

**Close ranks mean little.** Each figure of a pair rests on 8 to 13 stories, so one changed choice
moves it by 8 to 13 points. *Dominant* is the experimenters' label. It differs between experiments
for *bat*, *bow* and *line*, and is not always the sense with more example sentences: *card*,
*fish*, *lamb* and *turkey* have 40 for each."""

_BUILTIN_CAPTION = f"""\
A second test set, with new stories that follow the design of three experiments with 4-year-olds.
Its stories and example sentences are model-written and model-labelled. **Children never heard
these stories**, so this table has no row for them, does not measure how child-like a model is, and
can't be compared with a table on the study's data.

{_METHOD}

- **Mean sensitivity** sets the rank, and **higher means more use of context**. It is the average
  over the five conditions, in percentage points.
{_COLUMN_KEY}

Each figure of a pair rests on 39 stories about 13 words, so close ranks mean little. *Dominant* is
only a label here: every sense has the same number of example sentences."""

_PAIRS = "Pairs: % dominant choices with a dominant / a subordinate cue."


def _over_conditions(metric: str) -> tuple[ScoreKey, ...]:
    return tuple(ScoreKey(task, metric, condition.name) for task, condition in _CONDITIONS)


_SENSITIVITY = Column("Mean sensitivity", _over_conditions("sensitivity"), "mean")
_SHOWN = (
    _SENSITIVITY,
    Column("Graded sensitivity", _over_conditions("graded_sensitivity"), "mean"),
    *_COLUMNS,
)


def study_table() -> Table:
    return Table(
        "Word senses: distance from children",
        _STUDY_CAPTION,
        _SHOWN,
        rank_by=Column("Child distance", _over_conditions("child_distance"), "mean-absolute"),
        lower_is_better=True,
        legend=f"{_PAIRS} A lower distance is more child-like; ignoring context gives 35.4.",
        curve=_SENSITIVITY,
        order=10,
    )


def builtin_table() -> Table:
    return Table(
        "Word senses: sensitivity to context",
        _BUILTIN_CAPTION,
        _SHOWN[1:],
        rank_by=_SENSITIVITY,
        legend=f"{_PAIRS} Sensitivity is their gap. Children never heard these stories.",
        curve=_SENSITIVITY,
        order=11,
    )
