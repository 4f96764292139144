"""Folders for downloads that are not to be kept, even if the run is killed."""

import platform
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from harness.sources.remote import cache_folder

# With the host's name, since a shared disk may not show one host the locks of another.
_PREFIX = f"scratch-{platform.node()}@"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    cache_folder().mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=_PREFIX, dir=cache_folder()) as root, _lock(Path(root)):
        # Made only under the lock, so that it marks a folder whose lock has been taken.
        folder = Path(root, "files")
        folder.mkdir()
        yield folder


def remove_abandoned_scratch() -> None:
    for folder in cache_folder().glob(f"{_PREFIX}*/files"):
        # A lock that is held raises `Timeout`, an OSError.
        with suppress(OSError), _lock(folder.parent).acquire(blocking=False):
            shutil.rmtree(folder.parent)


def _lock(root: Path) -> FileLock:
    return FileLock(root / "lock", thread_local=False)
