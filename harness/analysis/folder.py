"""Replaces the last analysis in a folder as a whole, and touches nothing else there."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from filelock import FileLock
from pydantic import TypeAdapter, ValidationError

from harness.errors import UsageError
from harness.files import sha256_of, write_bytes, write_text

README = "README.md"

# The name and SHA-256 of each file that the last analysis wrote.
_MANIFEST = ".harness-analysis.json"


def check_folder(out: Path, names: Iterable[str] = (README,)) -> list[Path]:
    """The last analysis's files. Refuses if they were edited, or if others have these names."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        written = _manifest(out)
        at_stake = {*written, *names}
        # Paths come from the listing, so a manifest can't point outside the folder.
        paths = sorted(path for path in out.iterdir() if path.name in at_stake)
        for path in paths:
            if path.name not in written:
                raise UsageError(
                    f"{path} was not written by `harness analyze`, which would replace it. "
                    "Choose another --out."
                )
            if not path.is_file() or sha256_of(path) != written[path.name]:
                raise UsageError(
                    f"{path} has changed since `harness analyze` wrote it. "
                    "Move or delete it, or choose another --out."
                )
    except OSError as error:
        raise UsageError(f"The analysis can't be written to {out}: {error.strerror}.") from error
    return paths


def replace_files(out: Path, files: Mapping[str, bytes]) -> None:
    """Old files go before new ones come, so that an interruption can't leave a mix."""
    with FileLock(out / ".harness-analysis.lock"):
        for path in check_folder(out, files):
            path.unlink()
        digests = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
        write_text(out / _MANIFEST, json.dumps(digests, indent=1) + "\n")
        for name, content in files.items():
            write_bytes(out / name, content)


def _manifest(out: Path) -> dict[str, str]:
    try:
        return TypeAdapter(dict[str, str]).validate_json((out / _MANIFEST).read_bytes())
    except FileNotFoundError:
        return {}
    except ValidationError as error:
        raise UsageError(
            f"{out / _MANIFEST} is damaged, so the last analysis's files can't be told from yours. "
            "Delete them with it, or choose another --out."
        ) from error
