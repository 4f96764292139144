"""Files that are already on this machine."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness.errors import UnavailableError, UsageError
from harness.files import sha256_of
from harness.models import Checkpoint, Weights


def fingerprint_files(path: Path, subfolders: bool = True) -> str:
    """A hash of a file, or of the names and contents of all but the hidden files in a folder."""
    if path.is_file():
        return sha256_of(path)
    lines = []
    for parent, folders, names in os.walk(path, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith((".", "__pycache__"))]
        if not subfolders:
            folders.clear()
        files = [Path(parent, name) for name in names if not name.startswith(".")]
        lines += [f"{file.relative_to(path).as_posix()} {sha256_of(file)}" for file in files]
    return hashlib.sha256(os.fsencode("\n".join(sorted(lines)))).hexdigest()


@dataclass(frozen=True)
class LocalWeights:
    """A folder of weights, identified by its contents."""

    folder: str | Path
    subfolders: bool = True

    def locate(self) -> Checkpoint:
        folder = Path(self.folder).expanduser().resolve()
        if not folder.is_dir():
            raise UnavailableError(f"there is no folder {self.folder}")
        fingerprint = fingerprint_files(folder, self.subfolders)

        def fetch(scratch: Path | None) -> Path:
            # Its turn may come hours later, with a training run still saving into it.
            if fingerprint_files(folder, self.subfolders) != fingerprint:
                raise UnavailableError("its files changed during the run. Run again.")
            return folder

        return Checkpoint(fingerprint, fetch)

    def series(self, patterns: Sequence[str]) -> dict[str, Weights]:
        root = Path(self.folder).expanduser().resolve()
        found: dict[str, Weights] = {}
        for pattern in patterns:
            inside = Path(pattern).parts and not Path(pattern).is_absolute()
            paths = sorted(root.glob(pattern)) if inside else []
            folders = [path for path in paths if path.is_dir() and not path.name.startswith(".")]
            if not folders:
                raise UsageError(f"{self.folder} has no subfolder '{pattern}'.")
            found |= {f.relative_to(root).as_posix(): replace(self, folder=f) for f in folders}
        return found
