"""The appendix: each model's raw cells as bars, beside the children's."""

from functools import partial
from textwrap import wrap

import numpy as np
import pandas as pd
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from harness import Chart, plot_text
from harness_tasks.wsd.design import CHILDREN, DOMINANT, EXPERIMENTS, SUBORDINATE

_CONDITIONS = [condition for experiment in EXPERIMENTS for condition in experiment.conditions]
# Dark against light, and solid against dotted, so that the cues differ in grey too.
_CUES = {DOMINANT: ("#00507D", "-", -0.36), SUBORDINATE: ("#E69F00", ":", 0.0)}
_BAR = 0.36


def cell_chart(observations: pd.DataFrame) -> Chart:
    caption = (
        "The percentage of dominant choices with each cue. Vertical lines carry the children's "
        "figures down, solid for the dominant cue and dotted for the subordinate one. Your own "
        "models are starred."
    )
    return Chart("appendix", "Appendix: every model's cells", caption, partial(_draw, observations))


def _draw(observations: pd.DataFrame, figure: Figure) -> None:
    ordered = observations.sort_values("own", ascending=False, kind="stable")
    models = ordered.drop_duplicates("model")
    labels = [["Children"]]
    labels += [
        wrap(f"★ {name}" if own else name, 44)
        for name, own in zip(models["model"], models["own"], strict=True)
    ]
    heights = np.array([max(len(lines), 1) for lines in labels])
    centres = heights.cumsum() - heights / 2
    figure.set_size_inches(7.5, 1.2 + 0.17 * heights.sum())
    panels = figure.subplots(1, len(_CONDITIONS))
    for axes, condition in zip(panels, _CONDITIONS, strict=True):
        rows = ordered[ordered["condition"] == condition.name]
        for cell in condition.cells:
            colour, dashes, offset = _CUES[cell.cue]
            values = [CHILDREN[cell], *rows[f"{cell.cue}_cue"]]
            # One collection draws far faster than a patch for each bar.
            bars = [
                [(0, top), (value, top), (value, top + _BAR), (0, top + _BAR)]
                for value, top in zip(values, centres + offset, strict=True)
            ]
            label = f"{cell.cue.capitalize()} cue"
            axes.add_collection(PolyCollection(bars, facecolor=colour, linewidth=0, label=label))
            axes.axvline(CHILDREN[cell], color="black", linestyle=dashes, linewidth=0.6)
        axes.set(xlim=(0, 100), ylim=(heights.sum(), 0), xticks=(0, 50, 100), yticks=())
        axes.set_title(condition.heading.replace(" ", "\n"))
    texts = ["\n".join(map(plot_text, lines)) for lines in labels]
    panels[0].set_yticks(centres, texts, fontsize=7)
    for text in panels[0].get_yticklabels()[: 1 + models["own"].sum()]:
        text.set_weight("bold")
    panels[len(panels) // 2].set_xlabel("Dominant choices (%)")
    figure.legend(handles=panels[0].collections, loc="outside upper right", ncols=2)
