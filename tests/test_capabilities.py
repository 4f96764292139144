"""Other layers, random weights and bfloat16, in every family."""

import numpy as np
import pytest
import torch
import transformers
from torch.utils.flop_counter import FlopCounterMode

from harness import BatchingEncoder, CastableEncoder, HarnessError, LayeredEncoder
from support.checkpoints import TRANSFORMERS
from support.commands import load
from support.encoders import at

KINDS = [*TRANSFORMERS, "elmo", "transfo-xl"]
TARGETS = [at("the bat hit the bat", 4), at("we saw a zigzagging turkey , and it saw us too", 3)]


def distance(actual, expected):
    return (np.linalg.norm(actual - expected, axis=-1) / np.linalg.norm(expected, axis=-1)).max()


@pytest.mark.parametrize("kind", KINDS)
def test_each_family_has_the_three_capabilities(kind, toy):
    encoder = load(str(toy(kind)))
    trained, states = encoder.encode(TARGETS), range(encoder.state_count)
    assert len(states) == {"elmo": 3, "two-layers": 3, "transfo-xl": 5}.get(kind, 6)

    sweep = encoder.reading([states[-4:], *([state] for state in states)])
    assert isinstance(sweep, BatchingEncoder)
    summed, *singles = np.split(sweep.encode(TARGETS), len(states) + 1, axis=1)
    assert distance(summed, trained * (3 if kind == "elmo" else 1)) < 1e-5
    assert distance(sum(singles[-4:]), summed) < 1e-5

    random_state = torch.get_rng_state()
    untrained = encoder.randomised(1)
    assert torch.equal(torch.get_rng_state(), random_state)
    torch.rand(1)
    first, again, other = (
        each.encode(TARGETS) for each in (untrained, encoder.randomised(1), encoder.randomised(2))
    )
    np.testing.assert_array_equal(first, again)
    assert min(distance(first, other), distance(first, trained)) > 0.1

    assert isinstance(untrained, CastableEncoder)
    rounded = untrained.cast("bfloat16")
    assert isinstance(rounded, LayeredEncoder)
    vectors = rounded.encode(TARGETS)
    assert vectors.dtype == np.float32
    assert 1e-4 < distance(vectors, first) < 0.05
    np.testing.assert_array_equal(encoder.encode(TARGETS), trained)


def test_state_0_is_the_embeddings_and_a_sweep_is_one_pass(toy):
    encoder, target = load(str(toy("llama"))), at("a", 0)
    table = transformers.AutoModel.from_pretrained(toy("llama")).embed_tokens.weight.detach()
    (token,) = encoder.tokenize([target])[0].tokens
    np.testing.assert_array_equal(encoder.reading([[0]]).encode([target])[0], table[token])

    def operations(each):
        with FlopCounterMode(display=False) as counter:
            each.encode(TARGETS)
        return counter.get_total_flops()

    assert operations(encoder.reading([[i] for i in range(6)])) == operations(encoder) > 0


@pytest.mark.parametrize(("kind", "name"), [("bert", "BertModel"), ("t5", "T5Model")])
def test_random_weights_are_the_architectures_own(kind, name, toy):
    torch.manual_seed(3)
    fresh = getattr(transformers, name)(transformers.AutoConfig.from_pretrained(toy(kind)))
    actual = load(str(toy(kind))).randomised(3).reader.network.model
    expected = fresh.encoder if kind == "t5" else fresh
    torch.testing.assert_close(actual.state_dict(), expected.state_dict(), rtol=0, atol=0)


@pytest.mark.parametrize("readouts", [[], [[]], [[0], [6]], [[-1]]])
def test_a_state_that_the_model_lacks_is_refused(readouts, toy):
    with pytest.raises(HarnessError, match="states 0 to 5"):
        load(str(toy("bert"))).reading(readouts)


def test_an_unknown_dtype_is_refused(toy):
    with pytest.raises(HarnessError, match="float32 or bfloat16, not in int8"):
        load(str(toy("bert"))).cast("int8")
