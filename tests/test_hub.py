"""Hub models, against a loopback hub."""

import shutil
from pathlib import Path

import pytest

from harness import Checkpoint, UnavailableError
from harness.loading import weights_folder
from harness.sources.hub import needed_files
from support.commands import cli, measured_models, page, read_csv
from support.servers import dead_address, serve_hub

QUICKLY = ("--data", "builtin", "--tasks", "wsd-verbs")


@pytest.fixture
def hub(toy, monkeypatch):
    repositories = {
        "distilbert/distilgpt2": toy("gpt"),
        "google-bert/bert-base-uncased": toy("bert"),
    }
    with serve_hub(repositories) as server:
        server.repositories = repositories
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setenv("HF_HOME", str(Path("hf").resolve()))
        for name in ("HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_TOKEN"):
            monkeypatch.delenv(name, raising=False)
        yield server


def cached_files():
    return {path for path in [*Path("hf").rglob("*"), *Path("cache").rglob("*")] if path.is_file()}


def test_all_models_on_one_machine(hub, toy):
    broken = shutil.copytree(toy("roberta"), Path("broken").resolve())
    (broken / "model.safetensors").write_bytes(b"no weights")
    hub.repositories["albert/albert-base-v1"] = broken
    assert cli("download", "--models", "bert-base-uncased", *QUICKLY).returncode == 0
    before = cached_files()

    finished = cli("run", "--models", "all", "--delete-weights", *QUICKLY)
    assert finished.returncode == 1
    size = sum(path.stat().st_size for f in (broken, toy("gpt")) for path in f.iterdir())
    notice = finished.stderr.index(f"To download: {size / 1000:.1f} kB for 2 models")
    assert notice < finished.stderr.index("[1/5]")
    assert measured_models() == {
        "distilgpt2",
        "bert-base-uncased",
        "bag-of-words",
        "frequent-sense",
    }
    assert "Failed: albert-base-v1" in page()
    assert "xlnet-large-cased: the hub has no such model" in page()
    assert cached_files() == before

    del hub.repositories["albert/albert-base-v1"]
    hub.requests.clear()
    again = cli("run", "--models", "all", *QUICKLY)
    assert again.returncode == 0
    assert "0 computed, 4 reused" in again.stderr
    assert not [path for _, path in hub.requests if "/resolve/" in path]


def test_a_model_named_by_itself_must_be_available(hub):
    assert cli("run", "--models", "baseline,t5", *QUICKLY).returncode == 0
    assert cli("run", "--models", "baseline,t5", "--strict", *QUICKLY).returncode == 1
    assert cli("run", "--models", "baseline,t5-small", *QUICKLY).returncode == 1
    assert cli("run", "--models", "t5", *QUICKLY).returncode == 1


def test_revisions_and_new_commits_are_told_apart(hub, toy):
    hub.repositories.update({"me/model": toy("llama"), "me/model@step1": toy("pythia")})
    command = ("run", "--models", "hf:me/model,hf:me/model@step1", *QUICKLY)

    def totals():
        return read_csv("results/items.csv").groupby("model")["cos_dominant"].sum()

    assert cli(*command).returncode == 0
    assert totals().nunique() == 2
    hub.repositories["me/model"] = toy("pythia")
    assert "1 computed, 1 reused" in cli(*command).stderr
    assert totals().nunique() == 1


def test_download_prepares_an_offline_run(hub):
    assert cli("download", "--models", "distilgpt2", *QUICKLY).returncode == 0
    offline = cli("run", "--models", "gpt", *QUICKLY, HF_HUB_OFFLINE=1)
    assert offline.returncode == 0
    assert measured_models() == {"distilgpt2"}
    assert "it is not in the cache" in offline.stderr
    with dead_address() as url:
        unplugged = cli("run", "--models", "distilgpt2", *QUICKLY, HF_ENDPOINT=url)
    assert "1 reused" in unplugged.stderr

    next(Path("hf").rglob("snapshots/*/tokenizer_config.json")).unlink()
    incomplete = cli("run", "--models", "distilgpt2", "--seed", 1, *QUICKLY, HF_HUB_OFFLINE=1)
    assert "its cached copy is incomplete" in incomplete.stderr


@pytest.mark.parametrize("name", ["model.safetensors", "merges.txt"])
def test_a_damaged_download_is_refused_and_fetched_again(hub, name):
    command = ("download", "--models", "distilgpt2", *QUICKLY)
    hub.tamper = lambda path, body: body[:-1] + b"?" if path.endswith(name) else body
    refused = cli(*command)
    assert refused.returncode == 1
    assert f"{name} is damaged" in refused.stderr
    hub.tamper = lambda path, body: body
    assert cli(*command).returncode == 0


def test_one_copy_of_the_weights_is_downloaded():
    needed = ["config.json", "1_Pooling/config.json", "model-00001-of-00002.safetensors"]
    needed += ["2_Dense/pytorch_model.bin"]
    others = ["pytorch_model.bin", "tf_model.h5", "onnx/config.json", "vocab.pkl", "optimizer.pt"]
    assert needed_files(others + needed) == needed


@pytest.mark.parametrize("keep", [True, False])
def test_a_download_too_large_for_the_disk_never_starts(keep):
    checkpoint = Checkpoint("f", pytest.fail, missing_bytes=10**18, cache=Path("hf"))
    with pytest.raises(UnavailableError, match="of disk"), weights_folder(checkpoint, keep):
        pass
