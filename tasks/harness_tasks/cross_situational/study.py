"""The task on people's own trials: 44 conditions with adults, and three with children."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean

from harness import Benchmark, Learner, ModelDetails, Outcome, Profile, Reference, Score
from harness_tasks.cross_situational import NAME
from harness_tasks.cross_situational.agreement import correlation, item_rows, squared_error
from harness_tasks.cross_situational.conditions import Condition, fingerprint
from harness_tasks.cross_situational.cross_validation import predict
from harness_tasks.cross_situational.fit import Fit
from harness_tasks.cross_situational.study_data import LINKED, load_study
from harness_tasks.cross_situational.tables import notes, study_table

# Kachergis & Frank's cross-validated SSE and r.
_PUBLISHED = {
    "familiarity-uncertainty-sampling": (17.74, 0.74),
    "fazly": (18.72, 0.73),
    "familiarity-uncertainty": (18.92, 0.72),
    "pursuit": (41.68, 0.57),
    "propose-but-verify": (42.92, 0.35),
}


def study_benchmark() -> Benchmark:
    adults, children = load_study()
    means = [Score("accuracy", float(c.human.mean()), c.name) for c in children]
    published = [
        Reference(
            ModelDetails(f"{name} (Kachergis & Frank)"),
            "published",
            [Score("cv_sse", sse), Score("cv_r", r)],
        )
        for name, (sse, r) in _PUBLISHED.items()
    ]
    return Benchmark(
        partial(_evaluate, adults, children),
        fingerprint([*adults, *children]),
        table=study_table([condition.name for condition in children]),
        references=[Reference(ModelDetails("Children"), "human", means), *published],
    )


def _evaluate(
    adults: Sequence[Condition], children: Sequence[Condition], learner: Learner, seed: int
) -> Outcome:
    predictions = predict(learner, adults, LINKED, children, seed)
    human = {condition.name: condition.human for condition in adults}
    # The headline is one assignment's, so that the items add up to it.
    first = predictions.held_out[0]
    errors = [squared_error("cv_sse", human, model) for model in predictions.held_out]
    spread = [error.value for error in errors]
    scores = [
        errors[0],
        *correlation("cv_r", human, first),
        Score("cv_sse_min", min(spread), n=errors[0].n),
        Score("cv_sse_mean", fmean(spread), n=errors[0].n),
        Score("cv_sse_max", max(spread), n=errors[0].n),
        *(
            Score("accuracy", float(by_word.mean()), name, n=len(by_word))
            for name, by_word in predictions.unfitted.items()
        ),
        *_parameter_scores(predictions.fits),
    ]
    profile = Profile.of(learner)
    if NAME in profile.tuned_on:
        scores = [replace(score, protocol="development") for score in scores]
    return Outcome(scores, item_rows(human, first), notes(profile, fitted=bool(predictions.fits)))


def _parameter_scores(fits: Sequence[Fit]) -> list[Score]:
    """The fit to all adults, and how many of all the fits ended on a bound."""
    return [
        score
        for name, value in (fits[-1].settings.items() if fits else ())
        for score in (
            Score(f"fitted_{name}", value),
            Score(f"on_bound_{name}", sum(name in fit.on_bound for fit in fits), n=len(fits)),
        )
    ]
