"""A job as bytes, with all that must be the same wherever it is opened."""

import os
import pickle
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from harness.errors import HarnessError
from harness.identity import Identities, package_of, source_of, version_of
from harness.job import Job
from harness.registry import Plugin

_CORE = "harness"


@dataclass(frozen=True)
class Parcel:
    python: str
    versions: Mapping[str, str | None]
    sources: Mapping[str, str | None]
    content: bytes

    def open(self) -> Job:
        """Checked first: other code could read the bytes as another job."""
        differences = [
            f"{name} {found or 'missing'} in place of {wanted}"
            for name, wanted, found in [
                ("Python", self.python, _python()),
                *((name, wanted, version_of(name)) for name, wanted in self.versions.items()),
            ]
            if found != wanted
        ] or [f"other code in {name}" for name, s in self.sources.items() if source_of(name) != s]
        if differences:
            raise HarnessError(
                f"the worker has {', '.join(differences)}. Install the same everywhere, and edit "
                "nothing during a run."
            )
        job: Job = pickle.loads(self.content)
        return job


def pack(job: Job, plugins: Iterable[Plugin], identities: Identities) -> Parcel:
    import cloudpickle

    if os.name != "posix":
        raise HarnessError("worker processes need Linux or macOS")
    distinct = set(plugins)
    packages = sorted({_CORE, *map(package_of, distinct)})
    sources = {name: identities.source_of(name) for name in packages}
    if edited := [name for name, source in sources.items() if source is None]:
        raise HarnessError(f"{', '.join(edited)} was edited after this process imported it")
    versions = {**job.identity.libraries, **{p.distribution: p.version for p in distinct}}
    return Parcel(_python(), versions, sources, cloudpickle.dumps(job))


def _python() -> str:
    return f"{sys.version_info.major}.{sys.version_info.minor}"
