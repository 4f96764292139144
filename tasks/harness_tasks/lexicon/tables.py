"""The lexicon tables and their captions."""

from harness import Column, ItemList, Plot, Profile, ScoreKey, Table
from harness_tasks.lexicon.blinding import SEEDS
from harness_tasks.lexicon.corpus import Corpus

_ROLLINS = """\
Which word names which object? A learner gets 619 utterances of two mothers from the Rollins corpus,
each with the objects in view. The coding, the gold lexicon and the *published* rows are from Frank,
Goodman & Tenenbaum (2009). **The paper's lexicon is not its model's optimum**: with the same
settings, `intentional` finds a higher log score and a lower F. The published mutual-information and
IBM rows come from code that departs from the textbook definitions, which are used here.

The ranked rows are *blind*: no setting or weight was chosen on this corpus. Two ideas were first
seen to suit it, though: name-like vectors, and `name-finder`'s related word forms."""

_FERNALD_MORIKAWA = """\
Which word names which object? A learner gets 4,763 utterances from 24 play sessions of the
Fernald–Morikawa corpus, as coded by Frank, Tenenbaum & Fernald (2013). Its 45 gold pairs are
narrow, so **referent F sets the rank**. Those pairs themselves have a referent F of .607."""

_BUILTIN = """\
Which word names which object? A learner gets four play sessions that are model-written and
model-labelled. No child heard them, and the built-in learners' settings were chosen on them."""

_OWN = "Which word names which object? A learner gets each utterance with the objects in view."

_CORPORA = {
    "rollins": ("Lexicon learning: Rollins", _ROLLINS, 20),
    "fernald-morikawa": ("Lexicon learning: Fernald–Morikawa", _FERNALD_MORIKAWA, 21),
    "builtin": ("Lexicon learning", _BUILTIN, 22),
}

_KEY = f"""\
- **Lexicon** precision, recall and F compare the learned word–object pairs with the gold ones.
- **Referent** figures ask how well those pairs pick out what the speaker meant in each utterance.
- A language model learns through one shared readout, which weights co-occurrence by how name-like
  its vectors make a word. `readout-without-vectors` shows what that gives with no model.
- A stochastic learner's figures are means over {SEEDS} seeds, and **SD** is the spread of its F.
- Intervals resample the objects."""


def lexicon_table(task: str, corpus: Corpus) -> Table:
    def column(heading: str, *metrics: str, digits: int = 3) -> Column:
        return Column(heading, tuple(ScoreKey(task, metric) for metric in metrics), digits=digits)

    title, caption, order = _CORPORA.get(corpus.name, ("Lexicon learning", _OWN, 23))
    kinds = ["lexicon"] * bool(corpus.gold) + ["referent"] * corpus.has_intentions
    if corpus.name == "fernald-morikawa":
        kinds.reverse()
    columns = []
    for kind in kinds:
        columns += [
            column(f"{kind.title()} F", f"{kind}_f"),
            column(f"{kind.title()} P/R", f"{kind}_precision", f"{kind}_recall", digits=2),
        ]
    columns += [column("SD", f"{kind}_f_sd") for kind in kinds[:1]]
    columns += [column("Pairs", "pairs", digits=0), column("Log score", "log_score", digits=2)]
    ranking = columns.pop(0) if kinds else None
    plots = [
        Plot(*(column(f"{kind.title()} {m}", f"{kind}_{m}") for m in ("recall", "precision")))
        for kind in kinds
    ]
    return Table(
        title,
        f"{caption}\n\n{_KEY}",
        tuple(columns),
        rank_by=ranking,
        legend="P/R: precision and recall.",
        notes=Profile.HEADINGS,
        plot=next(iter(plots), None),
        item_list=ItemList("What each model learned", "verdict", "item"),
        curve=ranking,
        keeps_published=True,
        order=order,
    )
