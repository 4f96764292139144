"""Files on a web host, checked and cached. `HARNESS_MIRROR` stands in for the host."""

import hashlib
import os
import shutil
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, urlsplit

import platformdirs

from harness.errors import DamagedDownloadError, UnavailableError
from harness.files import has_digest, replacing
from harness.models import Checkpoint
from harness.sources.local import fingerprint_files

if TYPE_CHECKING:
    import requests

# To connect (for each address of the host), and between two reads.
TIMEOUT_SECONDS = (3, 10)


def cache_folder() -> Path:
    folder = os.environ.get("HARNESS_CACHE") or platformdirs.user_cache_dir("childlex-harness")
    return Path(folder).expanduser()


@dataclass(frozen=True)
class RemoteFolder:
    """The files at `host/path/NAME`, each with its SHA-256 or git blob id, or None if unknown."""

    path: str
    digests: Mapping[str, str | None]
    host: str = "https://raw.githubusercontent.com"

    def fetch(self, scratch: Path | None = None) -> Path:
        """The folder, with every file checked. Downloads go to `scratch`, if one is given."""
        folder = cache_folder() / self.path
        missing = self._missing(folder)
        if missing and scratch:
            folder, missing = scratch, list(self.digests)
        if missing:
            # The first goes alone, so that a dead host is waited for only once.
            self._download(missing[0], folder)
            with ThreadPoolExecutor(8) as pool:
                list(pool.map(lambda name: self._download(name, folder), missing[1:]))
        return folder

    def locate(self) -> Checkpoint:
        folder = cache_folder() / self.path
        missing = self._missing(folder)
        fingerprint: str | None
        if all(self.digests.values()):
            fingerprint = hashlib.sha256(repr(sorted(self.digests.items())).encode()).hexdigest()
        else:
            fingerprint = None if missing else fingerprint_files(folder)
        return Checkpoint(fingerprint, self.fetch, sum(map(self._size, missing)), cache_folder())

    def _missing(self, folder: Path) -> list[str]:
        return [
            name
            for name, digest in self.digests.items()
            if not (folder / name).is_file() or (digest and not has_digest(folder / name, digest))
        ]

    def _size(self, name: str) -> int:
        with self._open(name, "HEAD") as source:
            if isinstance(source, Path):
                return source.stat().st_size
            return int(source.headers.get("Content-Length", 0))

    def _download(self, name: str, folder: Path) -> None:
        with replacing(folder / name) as draft:
            with self._open(name, "GET") as source:
                if isinstance(source, Path):
                    shutil.copyfile(source, draft)
                else:
                    with draft.open("wb") as file:
                        file.writelines(source.iter_content(1 << 20))
            if (digest := self.digests[name]) and not has_digest(draft, digest):
                raise DamagedDownloadError(name)

    @contextmanager
    def _open(self, name: str, method: str) -> Iterator["Path | requests.Response"]:
        from urllib.request import url2pathname

        import requests

        mirror = os.environ.get("HARNESS_MIRROR")
        base, relative = mirror or self.host, f"{self.path}/{name}"
        url = urlsplit(base)
        if url.scheme not in ("http", "https"):
            folder = Path(url2pathname(url.path) if url.scheme == "file" else base).expanduser()
            if not (folder / relative).is_file():
                raise UnavailableError(f"the folder in HARNESS_MIRROR has no {relative}")
            yield folder / relative
            return
        try:
            address = f"{base.rstrip('/')}/{quote(relative)}"
            with requests.request(method, address, stream=True, timeout=TIMEOUT_SECONDS) as reply:
                reply.raise_for_status()
                yield reply
        except requests.RequestException as error:
            # Causes are published in the leaderboard, and a mirror's URL may hold a password.
            reply_status = None if error.response is None else error.response.status_code
            why = f"HTTP {reply_status}" if reply_status else type(error).__name__
            raise UnavailableError(
                f"could not download {name} from {'the mirror' if mirror else url.hostname} "
                f"({why}). Set HARNESS_MIRROR to a folder or URL that holds {self.path}."
            ) from error
