"""Fetches data and weights ahead of an offline run."""

from harness.display import Display
from harness.identity import Identities
from harness.loading import weights_folder
from harness.planning import download_notice, locate_models, prepare_tasks
from harness.problems import ProblemLog
from harness.selection import Selection


def download(selection: Selection, strict: bool, display: Display) -> bool:
    """Whether all that was insisted on is now in the caches."""
    log = ProblemLog(display)
    tasks = list(prepare_tasks(selection, Identities(seed=0), log))
    for data in dict.fromkeys(task.identity.data for task in tasks):
        display.say(f"Ready: {data} data")
    models = list(locate_models(selection.models, log))
    if notice := download_notice(models):
        display.say(notice)
    ready = 0
    for model in models:
        try:
            with weights_folder(model.checkpoint):
                display.say(f"Ready: {model.offer.item.name}")
                ready += 1
        except Exception as error:
            log.add(error, model=model.offer.item.name)
    return ready > 0 and not log.spoils(selection, strict)
