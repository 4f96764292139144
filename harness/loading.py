"""Gets a model from its description into memory."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.filesize import decimal

from harness.errors import HarnessError, UnavailableError
from harness.models import Checkpoint, LoadContext, Model
from harness.sources.remote import cache_folder


@contextmanager
def weights_folder(checkpoint: Checkpoint | None, keep: bool = True) -> Iterator[Path]:
    """The model's files. Unless they are to be kept, downloads go to a folder of their own,
    so that deleting them can't touch anything that was there before."""
    if checkpoint is None:
        with TemporaryDirectory() as empty:
            yield Path(empty)
    elif keep or checkpoint.cache is None:
        _require_space(checkpoint.cache, checkpoint.missing_bytes)
        yield checkpoint.fetch(None)
    else:
        _require_space(cache_folder(), checkpoint.missing_bytes)
        cache_folder().mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix="scratch-", dir=cache_folder()) as scratch:
            yield checkpoint.fetch(Path(scratch))


def load_model(model: Model, context: LoadContext) -> object:
    loaded = model.load(context)
    if not isinstance(loaded, model.protocol):
        raise HarnessError(
            f"its factory returned a {type(loaded).__name__}, which lacks the methods of "
            f"{model.protocol.__name__}"
        )
    return loaded


def _require_space(folder: Path | None, size: int) -> None:
    if folder is None or not size:
        return
    folder.mkdir(parents=True, exist_ok=True)
    if size > (free := shutil.disk_usage(folder).free):
        raise UnavailableError(f"it needs {decimal(size)} of disk, and {decimal(free)} are free")
