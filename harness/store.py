"""Keeps records as one JSON file each, written whole or not at all."""

import hashlib
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar, cast

from pydantic_core import to_json

from harness.errors import HarnessError, UsageError
from harness.files import write_text
from harness.records import FORMAT_VERSION, Record

R = TypeVar("R", bound=Record)

RECORDS = "records"


class Store:
    def __init__(self, out: Path, warn: Callable[[str], None]) -> None:
        self.folder = out / RECORDS
        self._warn = warn
        # Reports read every record again and again, and most of them never change.
        self._parsed: dict[Path, tuple[tuple[int, ...], Record]] = {}

    def put(self, record: Record) -> None:
        path = self._path(type(record), record.key())
        self._parsed.pop(path, None)
        write_text(path, record.model_dump_json(indent=1) + "\n")

    def get(self, kind: type[R], key: tuple[object, ...]) -> R | None:
        record = self.read(kind, self._path(kind, key))
        return record if record and record.key() == key else None

    def all(self, kind: type[R]) -> list[R]:
        paths = sorted((self.folder / kind.folder).glob("*.json"))
        return [record for path in paths if (record := self.read(kind, path))]

    def remove(self, record: Record) -> None:
        self._path(type(record), record.key()).unlink(missing_ok=True)

    def _path(self, kind: type[Record], key: tuple[object, ...]) -> Path:
        # The label is for people; the digest keeps apart the names that it runs together.
        parts = [re.sub("[^A-Za-z0-9]+", "-", part)[-48:] for part in key if isinstance(part, str)]
        label = "_".join(filter(None, (part.strip("-") for part in parts)))
        digest = hashlib.sha256(to_json(key)).hexdigest()[:16]
        return self.folder / kind.folder / f"{label}_{digest}.json"

    def read(self, kind: type[R], path: Path) -> R | None:
        try:
            stat = path.stat()
            state = (stat.st_ino, stat.st_size, stat.st_mtime_ns)
            if path not in self._parsed or self._parsed[path][0] != state:
                self._parsed[path] = state, _parse(kind, path)
            return cast(R, self._parsed[path][1])
        except FileNotFoundError:
            return None
        except UsageError:
            raise
        except (ValueError, KeyError, TypeError, HarnessError):
            self._warn(f"{path} is damaged and is ignored.")
            return None


def _parse(kind: type[R], path: Path) -> R:
    fields = json.loads(path.read_bytes())
    if fields["format_version"] > FORMAT_VERSION:
        raise UsageError(
            f"{path} has result format {fields['format_version']}, and this release reads "
            f"up to {FORMAT_VERSION}. Upgrade childlex-harness, or choose another --out."
        )
    return kind.model_validate(fields)
