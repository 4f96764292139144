"""Fits the name finder's weights, and prints the tables of docs/own-learner.md.

Only the command `rollins` loads that corpus, and it fits nothing.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import groupby, product
from statistics import fmean
from typing import NamedTuple

import numpy as np
import typer
from scipy.optimize import minimize
from tuning import load_encoder

from harness import SOCIAL_CUES, Encoder, Profile, Score
from harness_plugins.learners.indexed import Flags, Floats, Ints
from harness_plugins.learners.name_finder import ENCODER
from harness_plugins.learners.name_finder.candidates import total
from harness_plugins.learners.name_finder.clues import Clues, Evidence
from harness_plugins.learners.name_finder.learner import NameFinder, beliefs
from harness_plugins.learners.name_finder.weights import FITTED, Weights
from harness_tasks.lexicon.blinding import BlindCorpus, settings_on
from harness_tasks.lexicon.builtin_data import load_builtin
from harness_tasks.lexicon.corpus import Corpus, Utterance
from harness_tasks.lexicon.scoring import score_lexicons
from harness_tasks.lexicon.simulator import simulate
from harness_tasks.lexicon.study_data import load_fernald_morikawa, load_rollins

# On the squares of the weights of standardised clues.
PENALTY = 0.05
# Whether cues are used, and whether vectors are.
VARIANTS = {
    "plain": (False, False),
    "cues": (True, False),
    "vectors": (False, True),
    "both": (True, True),
}
ABLATIONS = {
    "nothing": (),
    "word forms": ("family_gain", "has_relative", "relative_is_name"),
    "timing": ("coverage", "onset"),
    "position": ("said_alone", "after_common_word", "followers"),
    "learned frames": ("name_like_frame",),
    "competition": ("gap_to_strongest", "rival_names", "beside_name"),
}

app = typer.Typer(help=__doc__, add_completion=False)


class Group(NamedTuple):
    """Corpora from one source, and their share of the fit."""

    share: float
    corpora: Sequence[Corpus]

    @property
    def source(self) -> str:
        return self.corpora[0].name


class Example(NamedTuple):
    evidence: Evidence
    is_gold: Flags
    weight: float
    is_english: bool


@cache
def encoder() -> Encoder:
    return load_encoder(ENCODER)


@cache
def groups() -> dict[str, Group]:
    builtin, recorded = load_builtin(), load_fernald_morikawa()
    sizes = (300, 600, 600, 600, 2000)
    return {
        "builtin": Group(0.3, [builtin]),
        "builtin halves": Group(0.1, list(slices(builtin, 350))),
        "Fernald–Morikawa": Group(0.1, [recorded]),
        "its slices": Group(0.35, list(slices(recorded, 500))),
        "simulator": Group(0.15, [simulate(size, seed) for seed, size in enumerate(sizes)]),
    }


def slices(corpus: Corpus, least: int) -> Iterator[Corpus]:
    """Runs of whole recordings, each with the gold pairs whose word and object occur in it."""
    part: list[Utterance] = []
    for _, recording in groupby(corpus.utterances, lambda utterance: utterance.recording):
        part += recording
        if len(part) >= least:
            words = {word for utterance in part for word in utterance.words}
            labels = {label for utterance in part for label in utterance.objects}
            gold = frozenset(
                (w, label) for w, label in corpus.gold if w in words and label in labels
            )
            yield replace(corpus, utterances=part, gold=gold)
            part = []


@cache
def examples(name: str) -> list[Example]:
    """Each corpus with its cues and without, since one set of weights serves both."""
    group, found = groups()[name], []
    for corpus, uses in product(group.corpora, ((), (SOCIAL_CUES,))):
        blind = BlindCorpus(corpus, 0)
        evidence = Evidence(blind.situations(Profile(uses=uses)))
        is_gold = np.array([pair in corpus.gold for pair in blind.named(evidence.candidates.pairs)])
        weight = group.share / (2 * len(group.corpora) * len(corpus.gold))
        found.append(Example(evidence, is_gold, weight, group.source != "simulator"))
    return found


def fit_weights(held_out: str = "", without: Collection[str] = ()) -> Weights:
    """`held_out` names a source of corpora to leave out, and `without` names clues."""
    shown = [e for name, g in groups().items() if g.source != held_out for e in examples(name)]
    first = fit_pass(shown, [e.evidence.first_clues for e in shown], without)

    def second(vectors: Encoder | None) -> dict[str, float]:
        clues = [
            # The simulator's words mean nothing to an encoder.
            evidence.second_clues(
                beliefs(evidence.first_clues, first, evidence.candidates.word),
                vectors if is_english else None,
            )
            for evidence, _, _, is_english in shown
        ]
        return fit_pass(shown, clues, without)

    return Weights(first, second(None), second(encoder()))


def fit_pass(
    shown: Sequence[Example], clues: Sequence[Clues], without: Collection[str]
) -> dict[str, float]:
    """The weights that make the gold most probable. A clue that an example lacks is 0 there."""
    names = [name for name in max(clues, key=len) if name not in without]
    rows = np.vstack(
        [np.column_stack([own.get(name, 0 * own["prior"]) for name in names]) for own in clues]
    )
    sizes = [len(e.evidence.candidates.corpus.words) for e in shown]
    starts = np.cumsum([0, *sizes])
    words = np.concatenate([e.evidence.candidates.word + starts[i] for i, e in enumerate(shown)])
    is_gold = np.concatenate([e.is_gold for e in shown])
    fitted = conditional_logit(rows, words, is_gold, np.repeat([e.weight for e in shown], sizes))
    return {name: round(weight, 2) for name, weight in zip(names, fitted.tolist(), strict=True)}


def conditional_logit(rows: Floats, words: Ints, is_gold: Flags, importance: Floats) -> Floats:
    spreads = rows.std(axis=0)
    scales = np.where(spreads > 0, spreads, 1)
    rows, penalty = rows / scales, PENALTY * (spreads > 0)
    gold_sum = (importance[words] * is_gold) @ rows

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds = np.exp(rows @ weights)
        totals = 1 + total(words, odds, len(importance))
        value = importance @ np.log(totals) - gold_sum @ weights + penalty @ weights**2 / 2
        return value, (odds * (importance / totals)[words]) @ rows - gold_sum + penalty * weights

    result = minimize(loss, np.zeros(rows.shape[1]), jac=True, method="BFGS")
    if not result.success:
        raise RuntimeError(f"the fit did not converge: {result.message}")
    return np.asarray(result.x / scales)


def measure(variant: str, weights: Weights, corpus: Corpus) -> dict[str, Score]:
    uses_cues, uses_vectors = VARIANTS[variant]
    learner = NameFinder(uses_cues, encoder() if uses_vectors else None, weights)
    blind = BlindCorpus(corpus, 0)
    lexicon = blind.named(learner.learn(blind.situations(learner.profile), 0).lexicon)
    protocol, _ = next(settings_on(learner, corpus.name))
    return {score.metric: score for score in score_lexicons(corpus, [lexicon], protocol)}


def print_table(heading: str, columns: Collection[str], rows: Mapping[str, Sequence[str]]) -> None:
    lines = [(heading, *columns), ("---",) * (len(columns) + 1)]
    for cells in lines + [(name, *row) for name, row in rows.items()]:
        print(f"| {' | '.join(cells)} |")
    print(flush=True)


def development_row(variant: str, weights_for: Callable[[str], Weights]) -> list[str]:
    """Each group's mean lexicon F and referent F."""
    cells = []
    for group in groups().values():
        runs = [measure(variant, weights_for(group.source), corpus) for corpus in group.corpora]
        means = (fmean(run[f"{kind}_f"].value for run in runs) for kind in ("lexicon", "referent"))
        cells.append(" / ".join(f"{mean:.3f}" for mean in means))
    return cells


@app.command()
def fit() -> None:
    """Print the weights to ship."""
    print(fit_weights())


@app.command()
def development() -> None:
    """Score the shipped weights, and then weights fitted without the source that is scored."""
    for heading, weights_for in (("Shipped", lambda _: FITTED), ("Held out", cache(fit_weights))):
        print_table(heading, groups(), {v: development_row(v, weights_for) for v in VARIANTS})


@app.command()
def ablations() -> None:
    """Refit and score the plain learner without each kind of clue."""
    rows = {
        name: development_row("plain", cache(partial(fit_weights, without=clues)))
        for name, clues in ABLATIONS.items()
    }
    print_table("Without", groups(), rows)


@app.command()
def rollins() -> None:
    """Score the shipped weights blind, with 95% intervals."""

    def cell(score: Score) -> str:
        if score.low is None:
            return f"{score.value:g}"
        return f"{score.value:.3f} ({score.low:.2f}–{score.high:.2f})"

    corpus = load_rollins()
    runs = {variant: measure(variant, FITTED, corpus) for variant in VARIANTS}
    print_table("Blind", runs["plain"], {v: list(map(cell, r.values())) for v, r in runs.items()})


if __name__ == "__main__":
    app()
