"""Turns the names, families, groups and globs that a user gave into models, tasks and data."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from fnmatch import fnmatchcase
from pathlib import Path

from harness.encoders import Encoder
from harness.errors import UsageError
from harness.models import Model
from harness.needs import with_encoder
from harness.registry import Offer, Registry
from harness.sizes import parse_pretraining_gb
from harness.tasks import Task

ModelChoice = str | Path | Model | Encoder
Names = str | Sequence[str]

FOLDER_PREFIX = "folder"


@dataclass(frozen=True)
class ModelOptions:
    """What a user may state about a model that no plugin lists."""

    name: str | None = None
    pretraining: str | float | None = None
    trust_remote_code: bool = False


@dataclass(frozen=True)
class Selection:
    """`named_*` were asked for by their own name, so it is an error if they can't be had.

    `data` has each data set's name, with its folder if it is the user's own.
    """

    models: list[Offer[Model]]
    tasks: list[Offer[Task]]
    data: dict[str, Path | None]
    named_models: set[str]
    named_data: set[str]


def select(
    registry: Registry,
    models: ModelChoice | Sequence[ModelChoice],
    tasks: Names,
    data: Names | None,
    options: ModelOptions,
) -> Selection:
    chosen_models, named_models = select_models(registry, models, options)
    task_names = _match("task", split_names(tasks), dict.fromkeys(registry.tasks.claims, ()))
    chosen_tasks = [registry.tasks[name] for name in task_names]
    data_names = ["all"] if data is None else split_names(data)
    chosen_data = _select_data(chosen_tasks, data_names)
    return Selection(chosen_models, chosen_tasks, chosen_data, named_models, set(data_names))


def select_models(
    registry: Registry, choices: ModelChoice | Sequence[ModelChoice], options: ModelOptions
) -> tuple[list[Offer[Model]], set[str]]:
    """The models, and the names of those that were asked for one by one."""
    groups = {
        offer.item.name: (offer.item.family, *offer.item.groups)
        for offer in registry.models.offers()
    }
    listed = _known_words(groups)
    if isinstance(choices, str) or not isinstance(choices, Sequence):
        choices = [choices]
    patterns: list[str] = []
    unlisted: list[Offer[Model]] = []
    for text in split_names([choice for choice in choices if isinstance(choice, str)]):
        prefix, colon, _ = text.partition(":")
        if text in listed:
            patterns.append(text)
        elif colon and prefix in registry.schemes.claims:
            unlisted.append(_from_scheme(registry, text, options))
        elif Path(text).expanduser().is_dir():
            unlisted.append(_from_scheme(registry, f"{FOLDER_PREFIX}:{text}", options))
        else:
            patterns.append(text)
    for choice in choices:
        if isinstance(choice, Path):
            unlisted.append(_from_scheme(registry, f"{FOLDER_PREFIX}:{choice}", options))
        elif not isinstance(choice, str):
            unlisted.append(Offer(_from_object(choice), None))
    unlisted = _described(unlisted, options)
    _refuse_taken_names([offer.item.name for offer in unlisted], groups)
    names = _match("model", patterns, groups) if patterns or not unlisted else []
    named = {*patterns, *(offer.item.name for offer in unlisted)}
    offers = [registry.models[name] for name in names] + unlisted
    return [_with_needs(registry, offer) for offer in offers], named


def _with_needs(registry: Registry, offer: Offer[Model]) -> Offer[Model]:
    if offer.item.needs is None:
        return offer
    encoders, _ = select_models(registry, offer.item.needs, ModelOptions())
    if len(encoders) != 1:
        raise UsageError(f"{offer.item.name} needs '{offer.item.needs}', which is not one model.")
    return with_encoder(offer, encoders[0])


def _select_data(tasks: Sequence[Offer[Task]], texts: Sequence[str]) -> dict[str, Path | None]:
    offered = {name: () for task in tasks for name in task.item.data}
    chosen: dict[str, Path | None] = {}
    for text in texts or [""]:
        folder = Path(text).expanduser().resolve()
        if folder.is_file() and text not in offered:
            raise UsageError(f"{text} is a file. Give --data the folder that holds it.")
        if not offered and (text == "all" or not folder.is_dir()):
            raise UsageError("The chosen tasks need a folder of your own: give --data FOLDER.")
        if text in ("", "all", *offered) or not folder.is_dir():
            chosen |= dict.fromkeys(_match("data set", split_names(text), offered))
        elif folder.name in offered or chosen.setdefault(folder.name, folder) != folder:
            raise UsageError(f"Two data sets are named '{folder.name}'. Rename the folder {text}.")
    return chosen


def split_names(names: Names) -> list[str]:
    parts = (names if isinstance(names, str) else ",".join(names)).split(",")
    return list(dict.fromkeys(part.strip() for part in parts if part.strip()))


def _known_words(groups: Mapping[str, Sequence[str]]) -> set[str]:
    """Every name, family and group."""
    return set(groups).union(*groups.values(), ["all"]) - {""}


def _match(noun: str, patterns: Sequence[str], groups: Mapping[str, Sequence[str]]) -> list[str]:
    if not patterns:
        raise UsageError(f"No {noun} was given.")
    chosen: list[str] = []
    for pattern in patterns:
        matches = [
            name
            for name, member_of in groups.items()
            if pattern in ("all", *member_of) or fnmatchcase(name, pattern)
        ]
        if pattern in groups:
            matches = [pattern]
        if not matches:
            raise UsageError(f"There is no {noun} '{pattern}'. {_advice(noun, pattern, groups)}")
        chosen += matches
    return list(dict.fromkeys(chosen))


def _advice(noun: str, pattern: str, groups: Mapping[str, Sequence[str]]) -> str:
    close = get_close_matches(pattern.lower().rpartition("/")[2], sorted(_known_words(groups)))
    advice = f"Did you mean {', '.join(close)}? " if close else ""
    if noun != "model":
        return f"{advice}The choices are {', '.join(groups)}."
    if "/" in pattern:
        advice += "No folder has that path, and a hub model is written hf:OWNER/NAME. "
    return f"{advice}See `harness list models`."


def _from_scheme(registry: Registry, text: str, options: ModelOptions) -> Offer[Model]:
    prefix, _, reference = text.partition(":")
    if not reference:
        raise UsageError(f"'{text}' names no model.")
    scheme = registry.schemes[prefix]
    return Offer(scheme.item.build(reference, options.trust_remote_code), scheme.plugin)


def _from_object(choice: object) -> Model:
    if isinstance(choice, Model):
        return choice
    if isinstance(choice, type) or not isinstance(choice, Encoder):
        raise UsageError(
            f"{choice!r} is not a model. Pass a name, a Model, or an object with encode(targets)."
        )
    return Model(
        name=str(getattr(choice, "name", None) or type(choice).__name__),
        load=lambda context: choice,
        fingerprint=getattr(choice, "fingerprint", None),
    )


def _described(unlisted: list[Offer[Model]], options: ModelOptions) -> list[Offer[Model]]:
    if options.name is None and options.pretraining is None:
        return unlisted
    if len(unlisted) != 1:
        raise UsageError(
            "--name and --pretraining describe one model that `harness list models` lacks, "
            f"and {len(unlisted)} such models were given."
        )
    model = unlisted[0].item
    if options.name is not None:
        model = replace(model, name=options.name.strip())
    if options.pretraining is not None:
        model = replace(model, pretraining_gb=parse_pretraining_gb(options.pretraining))
    return [Offer(model, unlisted[0].plugin)]


def _refuse_taken_names(names: Iterable[str], listed: Iterable[str]) -> None:
    taken = {"", *listed}
    for name in names:
        if name in taken:
            raise UsageError(f"The model name '{name}' is taken. Give another with --name.")
        taken.add(name)
