"""Pinned files, through a loopback server or a mirror folder."""

import hashlib
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import harness
from harness import RemoteFolder, UnavailableError
from support.commands import cli, measured_models, model_named, page
from support.servers import dead_address, git_blob_id, serve_folder

pytestmark = pytest.mark.usefixtures("in_process")

FILES = {"a.txt": b"first", "deep/b+c d.txt": b"second"}
REMOTE = RemoteFolder(
    "owner/repo/commit",
    {"a.txt": hashlib.sha256(b"first").hexdigest(), "deep/b+c d.txt": git_blob_id(b"second")},
)


@pytest.fixture
def host(monkeypatch):
    for name, content in FILES.items():
        path = Path("mirror", REMOTE.path, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    with serve_folder(Path("mirror").resolve()) as server:
        monkeypatch.setenv("HARNESS_MIRROR", f"{server.url}/")
        yield server


def contents(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_files_are_fetched_once(host, monkeypatch):
    monkeypatch.delenv("HARNESS_MIRROR")
    remote = replace(REMOTE, host=host.url)
    assert remote.locate().missing_bytes == 11
    assert contents(remote.fetch()) == FILES
    host.requests.clear()
    assert contents(remote.locate().fetch(None)) == FILES
    assert host.requests == []


@pytest.mark.parametrize("form", [str, Path.resolve, lambda path: path.resolve().as_uri()])
def test_a_mirror_may_be_a_folder(host, monkeypatch, form):
    monkeypatch.setenv("HARNESS_MIRROR", str(form(Path("mirror"))))
    assert contents(REMOTE.fetch()) == FILES


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("damage", [bytes.upper, lambda body: body[:-1]])
def test_a_damaged_download_is_refused_and_fetched_again(host, name, damage):
    host.tamper = lambda path, body: damage(body) if path.endswith(name) else body
    with pytest.raises(UnavailableError):
        REMOTE.fetch()
    assert set(contents(Path("cache")).values()) < set(FILES.values())
    host.tamper = lambda path, body: body
    assert contents(REMOTE.fetch()) == FILES


def test_a_damaged_cache_is_mended(host):
    (REMOTE.fetch() / "a.txt").write_bytes(b"rotted")
    assert contents(REMOTE.fetch()) == FILES


def test_a_silent_host_is_given_up_and_its_password_kept(monkeypatch):
    monkeypatch.setattr("harness.sources.remote.TIMEOUT_SECONDS", (0.2, 0.2))
    with dead_address(listening=True) as url:
        monkeypatch.setenv("HARNESS_MIRROR", url.replace("//", "//me:secret@"))
        run = harness.run("frequent-sense")
    assert run.ok
    assert "ReadTimeout" in page()
    assert "secret" not in page()


@pytest.mark.parametrize(
    ("arguments", "status"), [([], 0), (["--strict"], 1), (["--data", "builtin,study"], 1)]
)
def test_with_no_route_builtin_still_finishes(arguments, status):
    with dead_address() as url:
        no_route = {"HARNESS_MIRROR": "", "https_proxy": url, "no_proxy": ""}
        finished = cli("run", "--models", "baseline", *arguments, **no_route)
    assert finished.returncode == status
    assert "HARNESS_MIRROR" in finished.stderr.splitlines()[0]
    assert measured_models() == {"bag-of-words", "frequent-sense"}
    assert "Unavailable: wsd-coherent, wsd-plausibility, wsd-verbs on study data" in page()


def test_download_prepares_an_offline_run(mirror):
    assert cli("download", "--models", "baseline").returncode == 0
    offline = cli("run", "--models", "baseline", "--data", "study", HARNESS_MIRROR="nowhere")
    assert offline.returncode == 0


def test_elmo_is_identified_by_its_downloaded_bytes(toy):
    remote = model_named("elmo").weights
    folder = Path("mirror", remote.path)
    folder.mkdir(parents=True)
    for name in remote.digests:
        shutil.copy(toy("elmo") / name.rpartition("_")[2], folder / name)

    def run(**options):
        return harness.run("elmo", "wsd-verbs", "builtin", quiet=True, **options)

    assert run(delete_weights=True).computed == 1
    assert contents(Path("cache")) == {}
    assert run().reused == 1
    shutil.rmtree("mirror")
    assert run(delete_weights=True).reused == 1
    (options,) = Path("cache").rglob("*options.json")
    options.write_text(options.read_text().replace('"cell_clip": 3', '"cell_clip": 1'))
    assert run().computed == 1


def test_babyberta_takes_only_its_pinned_weights(mirror, toy, monkeypatch):
    shutil.copytree(mirror / "phueb", "mirror/phueb", copy_function=shutil.copyfile)
    for folder in Path("mirror").glob("phueb/*/*/saved_models/*"):
        folder.chmod(0o755)
        shutil.copy(toy("babyberta") / "pytorch_model.bin", folder)
    monkeypatch.setenv("HARNESS_MIRROR", "mirror")
    problems = harness.run("babyberta", "wsd-verbs", "builtin", quiet=True).problems
    assert ["pytorch_model.bin is damaged" in problem.cause for problem in problems] == [True] * 4
