"""Each family, from files on disk through its real loading code."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import load_file

import harness
from harness import HarnessError, LocalWeights, Target
from harness_plugins.engine.elmo import Elmo, ElmoOptions
from harness_plugins.engine.transfo_xl import TransformerXL
from support.checkpoints import TRANSFORMERS
from support.commands import load, model_named, page, read_csv
from support.encoders import at

FAMILIES = {
    "bert": "bert-base-uncased",
    "roberta": "roberta-base",
    "albert-v1": "albert-base-v1",
    "albert-v2": "albert-base-v2",
    "deberta": "deberta-base",
    "deberta-v2": "deberta-v2-xlarge",
    "deberta-v3": "deberta-v3-small",
    "babyberta": "babyberta-ao-childes",
    "gpt": "gpt2",
    "transfo-xl": "transfo-xl-wt103",
    "ctrl": "ctrl",
    "t5": "t5-small",
    "xlnet": "xlnet-base-cased",
    "elmo": "elmo",
}
SENTENCES = [
    ("bat flew away", 0),
    ("the bat hit the bat", 1),
    ("the bat hit the bat", 4),
    ("the baseball hit the ball", 4),
    ("is that line's end near ?", 2),
    ("we saw a zigzagging turkey , and it saw us too", 3),
    ("after a long , wet walk in the park we all sat down to read a letter from far away", 16),
]
TARGETS = [at(*sentence) for sentence in SENTENCES]


@pytest.fixture(scope="module")
def encoder_of(toy):
    loaded = {}

    def encoder(kind):
        if kind not in loaded:
            loaded[kind] = load(FAMILIES.get(kind, str(toy(kind))), toy(kind))
        return loaded[kind]

    return encoder


def assert_same(actual, expected):
    errors = np.linalg.norm(actual - expected, axis=-1) / np.linalg.norm(expected, axis=-1)
    assert errors.max() < 1e-5


def plain_vectors(kind, folder):
    """One sentence at a time, finding the pieces by counting and not by offsets."""
    reader = transformers.PreTrainedTokenizerFast if kind == "babyberta" else None
    tokenizer = (reader or transformers.AutoTokenizer).from_pretrained(folder)
    model = (
        transformers.T5EncoderModel if kind == "t5" else transformers.AutoModel
    ).from_pretrained(folder)
    for text, index in SENTENCES:
        words = text.split()
        encoded = tokenizer(text, return_special_tokens_mask=True, return_tensors="pt")
        lead = encoded["special_tokens_mask"][0].tolist().index(0)
        start, end = (
            lead + len(tokenizer.tokenize(" ".join(words[:n]))) for n in (index, index + 1)
        )
        with torch.no_grad():
            states = model(input_ids=encoded["input_ids"], output_hidden_states=True).hidden_states
        yield torch.stack(states[-4:]).sum(0)[0, start:end].mean(0).numpy()


@pytest.mark.parametrize("kind", TRANSFORMERS)
def test_equals_a_plain_computation(kind, toy, encoder_of):
    assert_same(encoder_of(kind).encode(TARGETS), np.array(list(plain_vectors(kind, toy(kind)))))


@pytest.mark.parametrize("family", FAMILIES)
def test_reaches_the_leaderboard(family, toy):
    model = replace(model_named(FAMILIES[family]), name="toy", weights=LocalWeights(toy(family)))
    run = harness.run(model, "wsd-*", data="builtin", quiet=True)
    assert run.ok
    assert len(run.items) == 351
    (row,) = (line for line in page().splitlines() if "| **toy** | measured" in line)
    assert f"| {family} |" in row


@pytest.mark.parametrize("family", FAMILIES)
def test_a_folder_gives_what_the_family_gives(family, toy, encoder_of):
    assert_same(load(str(toy(family))).encode(TARGETS), encoder_of(family).encode(TARGETS))


@pytest.mark.parametrize("family", FAMILIES)
def test_a_vector_ignores_its_batch(family, encoder_of, monkeypatch):
    encoder = encoder_of(family)
    targets = [*TARGETS, at("the dog hit the ball", 4), at("the ball hit the dog", 4)]
    alone = np.concatenate([encoder.encode([target]) for target in targets])
    assert np.abs(alone[1] - alone[2]).max() > 1e-3

    @given(
        st.lists(st.sampled_from(range(len(targets))), min_size=1), st.sampled_from([1, 16, 999])
    )
    def holds(chosen, batch_tokens):
        monkeypatch.setattr("harness_plugins.engine.batches.CPU_BATCH_TOKENS", batch_tokens)
        assert_same(encoder.encode([targets[i] for i in chosen]), alone[chosen])

    holds()


@pytest.mark.parametrize("kind", ["bert", "roberta", "gpt", "t5", "albert-v2", "deberta", "xlnet"])
@pytest.mark.parametrize(
    "before",
    ["", "the naïve ", "the nai\u0308ve ", "a 🦇 ", "didn’t ", "a \x07 ", "baseball ", "a  "],
)
@pytest.mark.parametrize("word", ["bat", "ball", "zigzag"])
def test_the_pieces_spell_the_target(kind, before, word, toy, encoder_of):
    target = Target(f"{before}{word} flew away", len(before), len(before) + len(word))
    (found,) = encoder_of(kind).tokenize([target])
    tokenizer = transformers.AutoTokenizer.from_pretrained(toy(kind))
    assert tokenizer.decode([found.tokens[i] for i in found.pieces]).strip() == word
    after = tokenizer.decode(found.tokens[found.pieces[-1] + 1 :], skip_special_tokens=True)
    assert after.strip() == "flew away"


def test_a_target_that_a_tokenizer_joins_to_punctuation_is_refused(encoder_of):
    with pytest.raises(HarnessError, match=r"row 3: .* joins the target"):
        encoder_of("ctrl").encode([Target("the bat, yes", 4, 7, "row 3")])


@pytest.mark.parametrize(
    ("kind", "limit", "specials"),
    [("bert", 130, 2), ("roberta", 128, 2), ("babyberta", 128, 2), ("gpt", 128, 0)],
)
def test_a_long_sentence_is_refused_and_never_cut(kind, limit, specials, encoder_of):
    words = ["a"] * (limit - specials)
    assert encoder_of(kind).encode([Target.from_words(words, 0)]).shape == (1, 32)
    with pytest.raises(HarnessError, match=rf"row 7 has {limit + 1} tokens, .* limit is {limit}"):
        encoder_of(kind).encode([Target.from_words([*words, "a"], 0, "row 7")])


def test_the_callers_reduced_precision_is_ignored_and_restored(encoder_of):
    expected, kernel = encoder_of("bert").encode(TARGETS), torch.backends.mkldnn.matmul
    earlier, kernel.fp32_precision = kernel.fp32_precision, "bf16"
    try:
        with torch.autocast("cpu", torch.bfloat16):
            assert_same(encoder_of("bert").encode(TARGETS), expected)
        assert kernel.fp32_precision == "bf16"
    finally:
        kernel.fp32_precision = earlier


def test_the_45_models_are_the_studys(reference):
    for row in read_csv(reference / "wsd/models.csv").itertuples():
        model = model_named(row.model)
        assert (model.family, model.million_parameters, model.pretraining_gb) == row[2:5]
        assert getattr(model.weights, "repository", "") == row.hub_id


def test_babybertas_own_tokenizer_lower_cases(mirror, toy):
    folder = shutil.copytree(toy("babyberta"), Path("model"))
    shutil.copy(next(mirror.glob("phueb/*/*/*/*/tokenizer.json")), folder)
    upper, lower = load("babyberta-ao-childes", folder).tokenize(
        [at("The BAT flew", 1), at("the bat flew", 1)]
    )
    assert upper == lower
    assert (lower.tokens[0], lower.tokens[-1], lower.pieces[0]) == (3, 4, 2)


@pytest.mark.parametrize(
    ("suffix", "clips"),
    [("", {}), ("_cellclip0.1_projclip0.05", {"cell_clip": 0.1, "proj_clip": 0.05})],
)
def test_elmo_equals_allennlp(reference, suffix, clips):
    folder = reference / "elmo"
    options = json.loads((folder / "options.json").read_bytes())
    options["lstm"] |= clips
    model, encoder = (
        Elmo(ElmoOptions(**options), folder / "lm_weights.hdf5", "cpu"),
        load("elmo", folder),
    )
    expected = np.load(folder / "stateless_expected.npz")
    for i, words in enumerate(json.loads((folder / "stateless_sentences.json").read_bytes())):
        targets = [Target.from_words(words, index) for index in range(len(words))]
        characters = torch.tensor([encoder.tokenize(targets)[0].tokens])
        np.testing.assert_array_equal(characters[0, 1:-1] + 1, expected[f"char_ids_{i}"])
        layers = torch.cat(model.hidden_states(characters))[:, 1:-1]
        np.testing.assert_allclose(layers, expected[f"layers{suffix}_{i}"], atol=1e-4)
        mixed = expected[f"layers_{i}"].mean(axis=0)
        np.testing.assert_allclose(encoder.encode(targets), mixed, atol=1e-4)


@pytest.mark.parametrize(
    ("name", "settings", "inputs"),
    [("hidden", {}, 4), ("hidden_mem1600_clamp1000", {"mem_len": 1600, "clamp_len": 1000}, 3)],
)
def test_transformer_xl_equals_transformers_4(reference, name, settings, inputs):
    source, folder = reference / "transfo-xl", Path("model")
    folder.mkdir()
    config = json.loads((source / "config.json").read_bytes()) | settings
    (folder / "config.json").write_text(json.dumps(config))
    vocabulary = ["<unk>", *(f"w{i}" for i in range(1, 120))]
    (folder / "vocab.json").write_text(json.dumps(vocabulary))
    shutil.copy(source / "model.safetensors", folder)
    model = TransformerXL(config, load_file(source / "model.safetensors"), "cpu")
    encoder, expected = load("transfo-xl-wt103", folder), np.load(source / "expected.npz")
    for j, ids in enumerate(json.loads((source / "input_ids.json").read_bytes())[:inputs]):
        with torch.inference_mode():
            states = torch.cat(model.hidden_states(torch.tensor([ids])))
        np.testing.assert_allclose(states, expected[f"{name}_{j}"], atol=1e-4)
        words = [f"w{i}" for i in ids]
        vectors = encoder.encode([Target.from_words(words, i) for i in range(len(words))])
        np.testing.assert_allclose(vectors, expected[f"{name}_{j}"][-4:].sum(0), atol=1e-4)


def test_transformer_xl_reads_moses_words(toy):
    folder = shutil.copytree(toy("transfo-xl"), Path("model"))
    words = list(json.loads((folder / "vocab.json").read_bytes()))
    expected = ["The", "dog", "'s", "well", "@-@", "fed", "1", "@,@", "000", "<unk>", "&", "bat"]
    known = list(dict.fromkeys([*expected, *words]))[: len(words)]
    (folder / "vocab.json").write_text(json.dumps(known))
    (found,) = load("transfo-xl-wt103", folder).tokenize(
        [at("The dog’s well-fed 1,000 qqq & bat", 2)]
    )
    assert [known[token] for token in found.tokens] == expected
    assert list(found.pieces) == [3, 4, 5]
