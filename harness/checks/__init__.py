"""`harness check`: a plugin author's self-test."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import cast

from harness.checks.encoder import encoder_checks
from harness.checks.task import check_task
from harness.devices import resolve_device
from harness.display import Display
from harness.encoders import Encoder
from harness.errors import cause_of
from harness.loading import load_model, weights_folder
from harness.models import LoadContext, Model
from harness.registry import load_registry
from harness.reports.escaping import printable
from harness.selection import ModelOptions, select_models

# A check raises an error that says what to fix, or returns a remark.
Check = tuple[str, Callable[[], str | None]]


def check(name: str, device: str, options: ModelOptions) -> bool:
    """Print each check's verdict, and return whether all passed."""
    registry = load_registry(Display().warn)
    if name in registry.tasks.claims:
        task = registry.tasks[name].item
        return _tried(name, [(f"{d} data", partial(check_task, task, d)) for d in task.data])
    offers, _ = select_models(registry, name, options)
    verdicts = [_check_model(offer.item, resolve_device(device)) for offer in offers]
    return all(verdicts)


def _check_model(model: Model, device: str) -> bool:
    try:
        with weights_folder(model.weights.locate() if model.weights else None) as folder:
            load = partial(load_model, model, LoadContext(folder, device, seed=0))
            if model.protocol is Encoder:
                load_encoder = cast(Callable[[], Encoder], load)
                return _tried(model.name, encoder_checks(load_encoder, model.whole_sentence))
            load()
    except Exception as error:
        print(printable(f"{model.name}: FAIL loading: {cause_of(error)}"))
        return False
    print(printable(f"{model.name}: loads. The other checks are for encoders."))
    return True


def _tried(name: str, checks: Iterable[Check]) -> bool:
    """Stops at the first failure, since each check relies on those before it."""
    for label, attempt in checks:
        try:
            remark = attempt()
        except Exception as error:
            print(printable(f"{name}: FAIL {label}: {cause_of(error)}"))
            return False
        print(printable(f"{name}: ok   {label}" + (f" ({remark})" if remark else "")))
    return True
