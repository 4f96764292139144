"""Reads the part of a model's name that says where its files are."""

import re
from pathlib import Path

from harness import HubWeights, UsageError


def hub_weights(reference: str) -> HubWeights:
    match = re.fullmatch(r"((?:[\w.-]+/)?[\w.-]+)(?:@(\S+))?", reference, re.ASCII)
    if not match:
        raise UsageError(f"'{reference}' is not a hub model. Write OWNER/NAME[@REVISION].")
    return HubWeights(match[1], match[2] or "main")


def local_folder(reference: str) -> tuple[str, Path]:
    """One name for a folder however it was typed, without the user's home path, and the folder."""
    folder = Path(reference).expanduser().resolve()
    if not folder.is_dir():
        raise UsageError(f"There is no folder {reference}.")
    for mark, base in ((".", Path.cwd()), ("~", Path.home().resolve())):
        if base in folder.parents:
            return f"{mark}/{folder.relative_to(base).as_posix()}", folder
    return folder.as_posix(), folder
