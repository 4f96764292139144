"""The engine's shortcuts save work, and never change a vector."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.utils.flop_counter import FlopCounterMode

from harness import Target
from harness_plugins.engine import linear_layers, probes
from harness_plugins.engine.batches import encoded_batches
from harness_plugins.engine.rows import Row, cut_after_targets, packed, visible_slots
from harness_plugins.engine.shortcuts import PLAIN, Shortcuts
from support.checkpoints import TEXTS
from support.commands import load

SENTENCES = [text.split() for text in TEXTS[::3]]
# The longest is one word repeated, which would be a blind probe.
TARGETS = [
    *(Target.from_words(words, number % len(words)) for number, words in enumerate(SENTENCES)),
    *(Target.from_words(SENTENCES[0], index) for index in range(len(SENTENCES[0]))),
    *(Target.from_words(" ".join(TEXTS[:9]).split()[:26], index) for index in (0, 9, 25)),
    Target.from_words(["a"] * 90, 89),
]
LAYOUTS = {
    "trees": ["gpt", "llama", "qwen", "pythia", "opt", "wide-window", "experts"],
    "cut": [
        *("transfo-xl", "narrow-window", "window-by-slot", "alibi"),
        *("recurrent", "convolving", "offset-positions"),
    ],
    "whole": [
        *("bert", "albert-v2", "deberta-v2", "t5", "xlnet", "modernbert", "elmo"),
        *("bidirectional-llama", "long-rope"),
    ],
}
needs_onednn = pytest.mark.skipif(not linear_layers.has_onednn(), reason="torch lacks oneDNN")


def forced(encoder, shortcuts, targets=TARGETS):
    rows = shortcuts.arrange(encoder.sentences(targets))
    found = {}
    for positions, vectors in encoded_batches(encoder.reader, rows, shortcuts):
        found.update(zip(positions, vectors, strict=True))
    return np.array([found[position] for position in range(len(targets))])


def distance(actual, expected):
    return (np.linalg.norm(actual - expected, axis=-1) / np.linalg.norm(expected, axis=-1)).max()


def chosen(encoder, targets=TARGETS):
    return encoder.shortcuts(encoder.sentences(targets))


@pytest.mark.parametrize(
    ("kind", "layout"), [(kind, layout) for layout, kinds in LAYOUTS.items() for kind in kinds]
)
def test_a_model_gets_the_shortcuts_that_keep_its_vectors(kind, layout, toy, monkeypatch):
    monkeypatch.setattr(probes, "prefers_onednn", linear_layers.has_onednn)
    encoder = load(str(toy(kind)))
    shortcuts = chosen(encoder)
    assert distance(encoder.encode(TARGETS), forced(encoder, PLAIN)) < 1e-5
    assert (shortcuts.cut, shortcuts.tree_depth > 0) == (layout != "whole", layout == "trees")
    assert shortcuts.onednn == linear_layers.has_onednn()


@pytest.mark.parametrize("kind", ["narrow-window", "convolving", "long-rope"])
def test_without_the_probes_these_would_be_wrong_in_silence(kind, toy):
    encoder, trees = load(str(toy(kind))), Shortcuts(cut=True, tree_depth=90, tree_width=128)
    assert distance(forced(encoder, trees), forced(encoder, PLAIN)) > 1e-3


@pytest.mark.parametrize(("kind", "layout"), [("gpt", "trees"), ("narrow-window", "cut")])
def test_bfloat16_is_probed_in_float32_and_keeps_its_weights(kind, layout, toy):
    encoder = load(str(toy(kind))).cast("bfloat16")
    before, shortcuts = forced(encoder, PLAIN), chosen(encoder)
    assert (shortcuts.cut, shortcuts.tree_depth > 0) == (True, layout == "trees")
    assert distance(encoder.encode(TARGETS), before) < 0.05
    np.testing.assert_array_equal(forced(encoder, PLAIN), before)


def test_a_sweep_takes_the_same_shortcuts(toy):
    encoder = load(str(toy("gpt")))
    sweep = encoder.reading([[state] for state in range(encoder.state_count)])
    assert chosen(sweep) == chosen(encoder) != PLAIN
    assert distance(sweep.encode(TARGETS), forced(sweep, PLAIN)) < 1e-5


@pytest.mark.parametrize(("kind", "share"), [("bert", 0.9), ("albert-v2", 0.92), ("gpt", 0.6)])
def test_the_shortcuts_save_arithmetic(kind, share, toy):
    encoder = load(str(toy(kind)))

    def operations(shortcuts):
        with FlopCounterMode(display=False) as counter:
            forced(encoder, shortcuts)
        return counter.get_flop_counts()["Global"][torch.ops.aten.addmm]

    # The counter doesn't see oneDNN.
    assert operations(replace(chosen(encoder), onednn=False)) < share * operations(PLAIN)


def test_a_batch_is_redone_if_a_skipped_token_was_needed(toy):
    encoder = load(str(toy("bert")))
    np.testing.assert_array_equal(forced(encoder, Shortcuts(trim_from=0)), forced(encoder, PLAIN))


@needs_onednn
def test_a_kernel_that_rounds_is_not_used(toy, monkeypatch):
    exact = linear_layers.onednn_linear
    monkeypatch.setattr(probes, "prefers_onednn", lambda: True)
    monkeypatch.setattr(linear_layers, "onednn_linear", lambda *a: exact(*a).bfloat16().float())
    shortcuts = chosen(load(str(toy("gpt"))))
    assert (shortcuts.onednn, shortcuts.cut) == (False, True)


@needs_onednn
def test_onednn_meets_few_shapes(toy, monkeypatch):
    kernel, row_counts = torch.ops.mkldnn._linear_pointwise, set()

    def counting(rows, *rest):
        row_counts.add(rows.shape[:-1].numel())
        return kernel(rows, *rest)

    monkeypatch.setattr(torch.ops.mkldnn, "_linear_pointwise", counting)
    forced(load(str(toy("bert"))), Shortcuts(onednn=True))
    assert {count % 32 for count in row_counts} == {0}


def test_a_model_that_cannot_read_the_probes_runs_plainly(toy):
    encoder = load(str(toy("bert")))
    expected, closing = forced(encoder, PLAIN), encoder.tokenize(TARGETS[:1])[0].tokens[-1]

    def require_closing_token(module, args, kwargs):
        if (kwargs["input_ids"][:, -1] != closing).any():
            raise ValueError("a sentence must end in [SEP]")

    encoder.reader.network.model.register_forward_pre_hook(require_closing_token, with_kwargs=True)
    np.testing.assert_array_equal(encoder.encode(TARGETS), expected)


def test_two_runs_give_the_same_bits(toy):
    first, second = (load(str(toy("gpt"))).encode(TARGETS) for _ in range(2))
    np.testing.assert_array_equal(first, second)


@pytest.mark.parametrize("kind", ["bert", "gpt"])
def test_all_words_of_a_sentence_take_one_pass(kind, toy):
    encoder = load(str(toy(kind)))

    def tokens_computed(targets):
        return sum(map(len, chosen(encoder, targets).arrange(encoder.sentences(targets))))

    every = [Target.from_words(words, i) for words in SENTENCES for i in range(len(words))]
    last = [Target.from_words(words, len(words) - 1) for words in SENTENCES]
    assert tokens_computed(every) == tokens_computed(last)
    assert distance(encoder.encode(every), forced(encoder, PLAIN, every)) < 1e-5


def test_batches_halve_until_they_fit_in_memory(toy):
    encoder = load(str(toy("bert")))
    expected, room = forced(encoder, PLAIN), 100

    def allocate(module, args, kwargs):
        if kwargs["input_ids"].numel() > room:
            raise torch.OutOfMemoryError

    encoder.reader.network.model.register_forward_pre_hook(allocate, with_kwargs=True)
    assert distance(encoder.encode(TARGETS), expected) < 1e-5
    room = 50
    with pytest.raises(torch.OutOfMemoryError):
        encoder.encode(TARGETS)


def test_an_accelerators_vectors_are_fetched_together(toy):
    encoder = load(str(toy("gpt")))
    # Any name but "cpu" takes the accelerator's route.
    elsewhere = replace(encoder, reader=replace(encoder.reader, device="cpu:0"))
    batches, passes = elsewhere.encode_batches(TARGETS), []
    encoder.reader.network.model.register_forward_pre_hook(lambda *_: passes.append(1))
    next(batches)
    before_first_fetch = len(passes)
    assert len(list(batches)) + 1 == before_first_fetch > 1
    assert distance(elsewhere.encode(TARGETS), forced(encoder, PLAIN)) < 1e-5


@given(
    st.lists(st.lists(st.integers(0, 2), min_size=1, max_size=6), min_size=1), st.integers(6, 20)
)
def test_in_a_tree_a_target_sees_its_own_prefix_and_nothing_else(sentences, width):
    rows = [Row(tokens, {n: [n % len(tokens)]}) for n, tokens in enumerate(sentences)]
    seen = []
    for tree in packed(cut_after_targets(rows), width):
        assert len(tree) == width
        visible = visible_slots(torch.tensor([tree.depths]))[0]
        for position, (slot,) in tree.targets.items():
            path = visible[slot].nonzero()[:, 0].tolist()
            assert [tree.depths[i] for i in path] == list(range(len(path)))
            seen.append((position, [tree.tokens[i] for i in path]))
    assert sorted(seen) == [(n, s[: n % len(s) + 1]) for n, s in enumerate(sentences)]
