"""Gets a model from its description into memory."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.filesize import decimal

from harness.errors import HarnessError, UnavailableError
from harness.models import Checkpoint, LoadContext, Model
from harness.scratch import scratch_folder
from harness.sources.local import fingerprint_files
from harness.sources.remote import cache_folder


@contextmanager
def weights_folder(checkpoint: Checkpoint | None, keep: bool = True) -> Iterator[Path]:
    """The model's files. Unless they are to be kept, downloads go to a folder of their own,
    so that deleting them can't touch anything that was there before."""
    if checkpoint is None:
        with TemporaryDirectory() as empty:
            yield Path(empty)
    elif shortage := disk_shortage(checkpoint, keep):
        raise UnavailableError(shortage)
    elif keep or checkpoint.cache is None:
        yield checkpoint.fetch(None)
    else:
        with scratch_folder() as scratch:
            yield checkpoint.fetch(scratch)


@contextmanager
def same_weights_folder(model: Model, fingerprint: str | None, keep: bool) -> Iterator[Path]:
    """On another machine, the very files that the run identified."""
    try:
        checkpoint = model.weights.locate() if model.weights else None
    except UnavailableError as error:
        raise UnavailableError(f"weights are not sent to a worker, and there {error}") from error
    with weights_folder(checkpoint, keep) as folder:
        if checkpoint and (checkpoint.fingerprint or fingerprint_files(folder)) != fingerprint:
            raise UnavailableError("the worker's copy of its weights differs from this machine's")
        yield folder


def disk_shortage(checkpoint: Checkpoint | None, keep: bool) -> str | None:
    if checkpoint is None or checkpoint.cache is None or not (size := checkpoint.missing_bytes):
        return None
    folder = checkpoint.cache if keep else cache_folder()
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    free = shutil.disk_usage(existing).free
    return (
        f"it needs {decimal(size)} of disk, and {decimal(free)} are free" if size > free else None
    )


def load_model(model: Model, context: LoadContext) -> object:
    loaded = model.load(context)
    if not isinstance(loaded, model.protocol):
        raise HarnessError(
            f"its factory returned a {type(loaded).__name__}, which lacks the methods of "
            f"{model.protocol.__name__}"
        )
    return loaded
