"""The task's two tables, their captions and their notes."""

from collections.abc import Sequence
from dataclasses import replace

from harness import Column, ItemPlot, Profile, ScoreKey, Table
from harness_tasks.cross_situational import NAME

_PLOT = ItemPlot("human", "model", "Adults' accuracy", "The learner's accuracy")

_METHOD = """\
Each trial shows a few objects and says a few words, without telling which goes with which. At the
test, a learner chooses an object for each word, in proportion to its scores."""

_STUDY_CAPTION = f"""\
Does a learner find easy the words that people find easy? {_METHOD} The trials are those that 1,696
adults took in 44 conditions, collected by Kachergis & Frank, whose rows are the *published* ones.

- **SSE** sets the rank, and **lower is more human-like**. It is the squared difference between the
  learner's accuracy and the adults', summed over 726 words. A learner that declares parameters is
  fitted on four fifths of the conditions and scored on the rest, in turn. Any other is scored as
  it is, over five seeds if it is stochastic, so its own noise counts against it. The adults'
  sampling noise alone gives about 4.65.
- **r** is the correlation over the same words.
- **SSE range** is the lowest / the highest of five ways to deal the conditions into folds. The
  published rows had other folds.
- **Children's trials** is the accuracy with low / medium / high contextual diversity in Suanda,
  Mugwanya & Namy (2014). Learners choose among all 8 objects, with the parameters that fit the
  adults, so compare the order of the three more than their level."""

_BUILTIN_CAPTION = f"""\
The three designs of Yu & Smith (2007): 18 words, each heard 6 times, with 2, 3 or 4 words and
objects on a trial. {_METHOD} The choice is among the right object and three random others.

- **SSE** sets the rank, and **lower is closer to the adults**. It is the squared difference between
  the learner's accuracy and their mean, summed over the three designs.

**Ranks mean little here.** There are three figures to match, and nothing is fitted: learners keep
their default settings, which were not chosen to imitate people. The trial orders are generated, so
the adults took the same designs but not the same trials."""


def notes(profile: Profile, fitted: bool) -> dict[str, str]:
    # A fit replaces the default settings, but not a design that was chosen on these data.
    kept = [corpus for corpus in profile.tuned_on if not fitted or corpus == NAME]
    tuned_on = ["other folds", *kept] if fitted else kept
    return replace(profile, tuned_on=tuple(tuned_on)).notes


def study_table(children: Sequence[str]) -> Table:
    return Table(
        "Cross-situational learning: distance from adults",
        _STUDY_CAPTION,
        (
            Column("r", (ScoreKey(NAME, "cv_r"),), digits=2),
            Column(
                "SSE range", (ScoreKey(NAME, "cv_sse_min"), ScoreKey(NAME, "cv_sse_max")), digits=2
            ),
            Column("Children's trials", _accuracies(children), digits=2),
        ),
        rank_by=Column("SSE", (ScoreKey(NAME, "cv_sse"),), digits=2),
        lower_is_better=True,
        legend="SSE: cross-validated squared error over 726 words. Lower is more human-like.",
        notes=Profile.HEADINGS,
        order=25,
        item_plot=_PLOT,
    )


def builtin_table(designs: Sequence[str]) -> Table:
    return Table(
        "Cross-situational learning: three designs",
        _BUILTIN_CAPTION,
        tuple(Column(design, _accuracies([design]), digits=2) for design in designs),
        rank_by=Column("SSE", (ScoreKey(NAME, "sse"),), digits=3),
        lower_is_better=True,
        legend="Accuracy in a four-way choice, with default settings. Chance is 0.25.",
        notes=Profile.HEADINGS,
        order=25,
        item_plot=_PLOT,
    )


def _accuracies(conditions: Sequence[str]) -> tuple[ScoreKey, ...]:
    return tuple(ScoreKey(NAME, "accuracy", condition) for condition in conditions)
