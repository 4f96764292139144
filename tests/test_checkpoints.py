"""Users' own checkpoints: what is accepted, and what is refused."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file

import harness
from harness import HarnessError, LocalWeights, UnavailableError, UsageError
from harness.sizes import parse_pretraining_gb
from support.commands import cli, load, measured_models, model_named, page
from support.encoders import at

pytestmark = pytest.mark.usefixtures("in_process")

OWN_CODE = """
from pathlib import Path
import torch
from transformers import PreTrainedConfig, PreTrainedModel
from transformers.modeling_outputs import MaskedLMOutput

Path("code-ran").touch()

class HybridConfig(PreTrainedConfig):
    model_type = "hybrid"

class Hybrid(PreTrainedModel):
    config_class = HybridConfig

    def __init__(self, config):
        super().__init__(config)
        self.table = torch.nn.Embedding(600, 8)
        self.post_init()

    def forward(self, input_ids, attention_mask=None, output_hidden_states=None):
        words = self.table(input_ids)
        return MaskedLMOutput(logits=words, hidden_states=(words, words.cumsum(1)))
"""


@pytest.fixture
def bert(toy):
    return shutil.copytree(toy("bert"), Path("bert-copy"))


def edit_weights(folder, edit):
    weights = {name: w.clone() for name, w in load_file(folder / "model.safetensors").items()}
    edit(weights)
    save_file(weights, folder / "model.safetensors")


def run(*models, **options):
    return harness.run(models, "wsd-verbs", "builtin", quiet=True, **options)


@pytest.mark.parametrize("prefix", ["", "st:"])
def test_a_missing_weight_is_named(bert, prefix):
    edit_weights(bert, lambda w: w.pop("bert.encoder.layer.3.output.dense.weight"))
    with pytest.raises(
        HarnessError, match=r"lacks the weights encoder.layer.3.output.dense.weight"
    ):
        load(f"{prefix}{bert}")


@pytest.mark.parametrize(("kind", "usable"), [("t5", True), ("opt", False)])
def test_decoder_weights_may_be_missing_only_behind_an_encoder(toy, kind, usable):
    folder = shutil.copytree(toy(kind), Path("copy"))
    edit_weights(folder, lambda w: w.pop(next(n for n in w if "decoder.final_layer_norm" in n)))
    assert run(folder).ok == usable


@pytest.mark.parametrize(
    ("kind", "lost"),
    [
        ("bert", "vocab.txt"),
        ("gpt", "vocab.json"),
        ("t5", "spiece.model"),
        ("ctrl", "vocab.json"),
        ("babyberta", "tokenizer.json"),
        ("transfo-xl", "vocab.json"),
        ("bert", "config.json"),
    ],
)
def test_a_missing_file_is_named(toy, kind, lost):
    folder = shutil.copytree(toy(kind), Path("copy"))
    (folder / lost).unlink()
    with pytest.raises(HarnessError, match=lost):
        load(str(folder))


@pytest.mark.parametrize(
    ("kind", "name", "old", "new", "message"),
    [
        ("bert", "config.json", "}", ",}", "config.json is not valid JSON: .* line"),
        ("elmo", "options.json", '"relu"', '"RELU"', "options.json is wrong at char_cnn.activ"),
        ("elmo", "options.json", "cell_clip", "clip", "options.json is wrong at lstm.cell_clip"),
    ],
)
def test_a_mistyped_setting_names_its_file(toy, kind, name, old, new, message):
    path = shutil.copytree(toy(kind), Path("copy")) / name
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(HarnessError, match=message):
        load("./copy")


def test_half_precision_weights_compute_in_float32(bert):
    transformers.AutoModel.from_pretrained(bert, dtype=torch.float16).save_pretrained(bert)
    assert load(str(bert)).encode([at("the bat", 1)]).dtype == np.float32


class LeavesATrace:
    def __reduce__(self):
        return Path.touch, (Path("unpickled"),)


@pytest.mark.parametrize("kind", ["babyberta", "transfo-xl"])
def test_nothing_is_unpickled(toy, kind):
    folder = shutil.copytree(toy(kind), Path("copy"))
    torch.save({"weight": LeavesATrace()}, folder / "pytorch_model.bin")
    assert [problem.status for problem in run(folder).problems] == ["failed"]
    assert not Path("unpickled").exists()


def test_a_checkpoints_code_runs_only_when_trusted(bert):
    (bert / "hybrid.py").write_text(OWN_CODE)
    classes = {"AutoConfig": "hybrid.HybridConfig", "AutoModelForMaskedLM": "hybrid.Hybrid"}
    config = {"model_type": "hybrid", "architectures": ["Hybrid"], "auto_map": classes}
    (bert / "config.json").write_text(json.dumps(config))
    save_file({"table.weight": torch.randn(600, 8)}, bert / "model.safetensors")
    assert "--trust-remote-code" in run(bert).problems[0].cause
    assert not Path("code-ran").exists()

    options = ("--data", "builtin", "--trust-remote-code")
    trusted = cli("run", "--models", bert, *options, HF_MODULES_CACHE=Path("modules").resolve())
    assert trusted.returncode == 0, trusted.stderr
    assert Path("code-ran").exists()
    assert measured_models() == {"./bert-copy"}


def test_parameters_are_counted_and_the_rest_is_stated(bert):
    (row,) = run(bert, name="mine", pretraining="10M words").tables.popitem()[1].itertuples()
    counted = transformers.AutoModel.from_pretrained(bert).num_parameters()
    assert (row.model, row.pretraining_gb, row.million_parameters) == ("mine", 0.05, counted / 1e6)

    restated = run(bert, name="mine", pretraining="2GB")
    assert restated.reused == 1
    assert restated.tables.popitem()[1]["pretraining_gb"].tolist() == [2]


@pytest.mark.parametrize(
    ("size", "gb"),
    [("16GB", 16), ("500 mb", 0.5), ("100M words", 0.5), ("1B words", 5), ("1e7 words", 0.05)],
)
def test_pretraining_sizes(size, gb):
    assert parse_pretraining_gb(size) == pytest.approx(gb)


@pytest.mark.parametrize("size", ["100", "100M", "1,5GB", "0GB", "-1GB", "3B tokens", float("nan")])
def test_an_unclear_pretraining_size_is_refused(size):
    with pytest.raises(UsageError, match="Write it like"):
        parse_pretraining_gb(size)


def test_an_overwritten_checkpoint_is_recomputed(bert):
    first = run(bert)
    assert run(bert.resolve()).reused == 1
    edit_weights(bert, lambda w: w["bert.embeddings.word_embeddings.weight"].neg_())
    second = run(bert)
    assert second.computed == 1
    assert not np.allclose(first.items["cos_dominant"], second.items["cos_dominant"])


def test_a_checkpoint_that_breaks_loses_its_old_row(bert):
    run(bert)
    (bert / "model.safetensors").write_bytes(b"cut")
    assert not run(bert).ok
    assert measured_models() == set()
    assert "Failed: ./bert-copy" in page()


def test_a_checkpoint_overwritten_while_it_waits_is_refused(bert):
    checkpoint = LocalWeights(bert).locate()
    (bert / "model.safetensors").write_bytes(b"newer")
    with pytest.raises(UnavailableError, match="changed during the run"):
        checkpoint.fetch(None)


def test_folders_of_one_name_stay_apart(toy):
    folders = [shutil.copytree(toy(k), Path(k, "model")) for k in ("bert", "two-layers")]
    items = run(*folders).items.groupby("model")["cos_dominant"].sum()
    assert list(items.index) == ["./bert/model", "./two-layers/model"]
    assert items.nunique() == 2


def test_a_family_name_is_not_taken_for_a_folder():
    Path("gpt2").mkdir()
    assert model_named("gpt2").family == "gpt"
    assert model_named("./gpt2").name == "./gpt2"


def test_gist_is_the_sentence_embedding(bert):
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(str(bert), device="cpu")
    model.save("gist")
    encoder = load("st:gist")
    vectors = encoder.encode([at("the bat flew", 1), at("the bat flew", 2), at("a fish", 1)])
    expected = model.encode(["the bat flew", "the bat flew", "a fish"])
    np.testing.assert_allclose(vectors, expected, atol=1e-5)
    with pytest.raises(HarnessError, match="limit is 130"):
        encoder.encode([at("a " * 200, 0)])
    assert run("st:gist").ok
    assert measured_models() == {"st:./gist"}
