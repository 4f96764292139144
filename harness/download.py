"""Fetches data and weights ahead of an offline run."""

from collections.abc import Sequence

from harness.display import Display
from harness.identity import Identities
from harness.loading import weights_folder
from harness.planning import (
    download_notice,
    fitting,
    list_candidates,
    locate_models,
    prepare_tasks,
    trials_of,
)
from harness.problems import ProblemLog, Setback
from harness.selection import Selection
from harness.variants import Variant


def download(
    selection: Selection, variants: Sequence[Variant], strict: bool, display: Display
) -> bool:
    """Whether all that was insisted on is now in the caches."""
    log = ProblemLog(display)
    tasks = prepare_tasks(fitting(selection, variants[0]), Identities(seed=0), log)
    for data in dict.fromkeys(t.identity.data for t in tasks if trials_of(t, variants, 0, log)):
        display.say(f"Ready: {data} data")
    candidates = list(list_candidates(selection.models, variants, log))
    models = list(locate_models(candidates, variants, log))
    if notice := download_notice(models):
        display.say(notice)
    ready = 0
    for model in models:
        try:
            with weights_folder(model.checkpoint):
                display.say(f"Ready: {model.title}")
                ready += 1
        except Exception as error:
            log.add(Setback.of(error, model.name, variant=model.labels(variants)[0]))
    return ready > 0 and not log.spoils(selection, strict)
