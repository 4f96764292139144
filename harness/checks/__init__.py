"""`harness check`: a user's check of their data, and a plugin author's self-test."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import cast

from harness.checks.encoder import encoder_checks
from harness.checks.folder import describe_folder, holds_checkpoint
from harness.checks.learner import learner_checks
from harness.checks.task import task_checks
from harness.devices import resolve_device
from harness.display import Display
from harness.encoders import Encoder
from harness.errors import UsageError, cause_of
from harness.learners import Learner
from harness.loading import load_model, weights_folder
from harness.models import LoadContext, Model
from harness.registry import Registry, load_registry
from harness.reports.escaping import printable
from harness.selection import ModelOptions, select_models

# A check raises an error that says what to fix, or returns a remark.
Check = tuple[str, Callable[[], str | None]]


def check(name: str, device: str, options: ModelOptions) -> bool:
    """Print each check's verdict, and return whether all passed."""
    registry = load_registry(Display().warn)
    if name in registry.tasks.claims:
        return _tried(name, task_checks(registry.tasks[name].item))
    if folder := _data_folder(registry, name):
        for line in describe_folder([offer.item for offer in registry.tasks.offers()], folder):
            print(printable(line))
        return True
    offers, _ = select_models(registry, name, options)
    verdicts = [_check_model(offer.item, resolve_device(device)) for offer in offers]
    return all(verdicts)


def _data_folder(registry: Registry, name: str) -> Path | None:
    """As in `harness run`, a model's, family's or group's name is never taken for a path."""
    models = [offer.item for offer in registry.models.offers()]
    if name == "all" or any(name in (m.name, m.family, *m.groups) for m in models):
        return None
    path = Path(name).expanduser()
    if path.is_file():
        raise UsageError(f"{name} is a file. Give the folder that holds it.")
    return path if path.is_dir() and not holds_checkpoint(path) else None


def _check_model(model: Model, device: str) -> bool:
    try:
        with weights_folder(model.weights.locate() if model.weights else None) as folder:
            load = partial(load_model, model, LoadContext(folder, device, seed=0))
            if model.protocol is Encoder:
                load_encoder = cast(Callable[[], Encoder], load)
                return _tried(model.name, encoder_checks(load_encoder, model.whole_sentence))
            if isinstance(load(), Learner):
                return _tried(model.name, learner_checks(cast(Callable[[], Learner], load)))
    except Exception as error:
        print(printable(f"{model.name}: FAIL loading: {cause_of(error)}"))
        return False
    print(printable(f"{model.name}: loads. The other checks are for encoders and learners."))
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
