"""Weights on the Hugging Face hub, identified by their commit and kept in the hub's own cache."""

import fnmatch
import glob
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath

from harness.errors import DamagedDownloadError, UnavailableError, UsageError
from harness.files import has_digest
from harness.models import Checkpoint, Weights

TIMEOUT_SECONDS = 5

_SMALL_FILES = (".json", ".txt", ".model", ".spm", ".codes", ".tiktoken", ".py")
_OTHER_RUNTIMES = ("onnx", "openvino", "coreml", "original", "runs", "checkpoint")
# In order of preference: a repository often holds the same weights several times.
_WEIGHT_FILES = (r"model(-.+)?\.safetensors", r"pytorch_model(-.+)?\.bin")


@dataclass(frozen=True)
class HubWeights:
    """A repository at a branch, tag or commit. Without the hub, its cached copy is used."""

    repository: str
    revision: str = "main"

    def locate(self) -> Checkpoint:
        from huggingface_hub import HfApi, constants

        api = HfApi()
        try:
            with _asking_the_hub():
                info = api.model_info(
                    self.repository, revision=self.revision, timeout=TIMEOUT_SECONDS
                )
        except UnavailableError as error:
            return self._cached(error)
        commit = str(info.sha)
        names = needed_files(file.rfilename for file in info.siblings or [])
        missing = [name for name in names if not self._cached_file(name, commit)]
        missing_bytes = 0
        if missing:
            with _asking_the_hub():
                tree = api.list_repo_tree(self.repository, revision=commit, recursive=True)
                missing_bytes = sum(getattr(f, "size", 0) for f in tree if f.path in missing)
        fetch = partial(self._fetch, commit, names, bool(missing))
        return Checkpoint(commit, fetch, missing_bytes, Path(constants.HF_HUB_CACHE))

    def series(self, patterns: Sequence[str]) -> dict[str, Weights]:
        if self.revision != "main":
            raise UsageError(f"--checkpoints chooses the revisions, so leave out @{self.revision}.")
        revisions = [pattern for pattern in patterns if glob.escape(pattern) == pattern]
        globs = [pattern for pattern in patterns if pattern not in revisions]
        known = self._branches_and_tags() if globs else []
        for pattern in globs:
            if not (matches := fnmatch.filter(known, pattern)):
                raise UsageError(f"{self.repository} has no branch or tag '{pattern}'.")
            revisions += matches
        return {revision: replace(self, revision=revision) for revision in revisions}

    def _branches_and_tags(self) -> list[str]:
        from huggingface_hub import HfApi

        with _asking_the_hub():
            refs = HfApi().list_repo_refs(self.repository)
        return [ref.name for ref in [*refs.branches, *refs.tags]]

    def _cached_file(self, name: str, revision: str) -> Path | None:
        from huggingface_hub import try_to_load_from_cache

        path = try_to_load_from_cache(self.repository, name, revision=revision)
        return Path(path) if isinstance(path, str) else None

    def _cached(self, error: UnavailableError) -> Checkpoint:
        from huggingface_hub import constants

        config = self._cached_file("config.json", self.revision)
        if config is None:
            raise error

        def fetch(scratch: Path | None) -> Path:
            from huggingface_hub import snapshot_download

            folder = config.parent
            # A lost tokenizer setting would change the vectors in silence. The client checks its
            # copy against the listing that it saw last.
            try:
                snapshot_download(
                    self.repository,
                    revision=folder.name,
                    allow_patterns=[f"*{suffix}" for suffix in _SMALL_FILES],
                    ignore_patterns=[f"{prefix}*/*" for prefix in _OTHER_RUNTIMES],
                    local_files_only=True,
                )
            except FileNotFoundError as incomplete:
                raise UnavailableError(
                    "its cached copy is incomplete. Run `harness download` with a network."
                ) from incomplete
            names = needed_files(path.relative_to(folder).as_posix() for path in folder.rglob("*"))
            if not any(name.endswith((".safetensors", ".bin")) for name in names):
                raise error
            return _verified(folder, names)

        return Checkpoint(config.parent.name, fetch, cache=Path(constants.HF_HUB_CACHE))

    def _fetch(self, commit: str, names: list[str], missing: bool, scratch: Path | None) -> Path:
        from huggingface_hub import snapshot_download
        from tqdm import tqdm

        class Hidden(tqdm):  # type: ignore[misc]
            def __init__(self, *args: object, **kwargs: object) -> None:
                super().__init__(*args, **{**kwargs, "disable": True})

        # By revision, not by commit: the cache then learns what the branch means when offline.
        with _asking_the_hub():
            folder = Path(
                snapshot_download(
                    self.repository,
                    revision=self.revision,
                    allow_patterns=[glob.escape(name) for name in names],
                    cache_dir=scratch if missing else None,
                    tqdm_class=None if missing else Hidden,
                )
            )
        if folder.name != commit:
            raise UnavailableError(f"{self.repository} changed on the hub meanwhile. Run again.")
        return _verified(folder, names)


def needed_files(listing: Iterable[str]) -> list[str]:
    """Configuration, tokenizer and one copy of the weights."""
    paths = [
        path
        for path in map(PurePosixPath, listing)
        if len(path.parts) == 1 or not path.parts[0].startswith(_OTHER_RUNTIMES)
    ]
    needed = [path for path in paths if path.suffix in _SMALL_FILES]
    served: set[PurePosixPath] = set()
    for pattern in _WEIGHT_FILES:
        weights = [p for p in paths if p.parent not in served and re.fullmatch(pattern, p.name)]
        needed += weights
        served.update(path.parent for path in weights)
    return [str(path) for path in needed]


def _verified(folder: Path, names: Iterable[str]) -> Path:
    # The hub's client checks only sizes, but it names each cached blob after its digest.
    damaged = []
    for name in names:
        link = folder / name
        if not link.is_symlink():
            continue
        blob = link.parent / link.readlink()
        if re.fullmatch("[0-9a-f]{40}|[0-9a-f]{64}", blob.name) and not has_digest(link, blob.name):
            damaged.append(name)
            for path in (blob.resolve(), blob, link):
                path.unlink(missing_ok=True)
    if damaged:
        raise DamagedDownloadError(*damaged)
    return folder


@contextmanager
def _asking_the_hub() -> Iterator[None]:
    from huggingface_hub import errors

    try:
        yield
    except errors.GatedRepoError as error:
        raise UnavailableError("it is gated: accept its terms and run `hf auth login`") from error
    except errors.RevisionNotFoundError as error:
        raise UnavailableError("the hub has no such revision of it") from error
    except errors.RepositoryNotFoundError as error:
        raise UnavailableError("the hub has no such model, or it is private") from error
    except errors.HfHubHTTPError as error:
        raise UnavailableError(f"the hub answered HTTP {error.response.status_code}") from error
    except errors.OfflineModeIsEnabled as error:
        raise UnavailableError("it is not in the cache, and HF_HUB_OFFLINE is set") from error
    except Exception as error:
        why = getattr(error, "strerror", None) or type(error).__name__
        raise UnavailableError(f"it could not be downloaded from the hub ({why})") from error
