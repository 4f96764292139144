"""Transformer-XL (Dai et al. 2019), which transformers no longer has, with a memory of zeros."""

import re
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import torch
from sacremoses import MosesPunctNormalizer, MosesTokenizer
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from harness import HarnessError, LoadContext
from harness_plugins.engine.checkpoint_json import read_json
from harness_plugins.engine.encoder import TokenEncoder
from harness_plugins.engine.precision import true_float32
from harness_plugins.engine.reader import Reader
from harness_plugins.engine.tokens import Tokenize, by_whole_words

_SUPPORTED = {"attn_type": 0, "pre_lnorm": False, "same_length": True, "untie_r": True}
_FREQUENCIES = "pos_emb.inv_freq"


class _Weights(dict[str, Tensor]):
    def __missing__(self, name: str) -> Tensor:
        raise HarnessError(f"the checkpoint lacks the weights {name}")


class TransformerXL:
    def __init__(self, config: Mapping[str, Any], weights: Mapping[str, Tensor], device: str):
        other = [key for key, value in _SUPPORTED.items() if config.get(key, value) != value]
        if other or config["div_val"] == 1 or config["mem_len"] < 1:
            raise HarnessError(
                "only Transformer-XL models laid out like transfo-xl-wt103 are supported; check "
                + ", ".join(other or ["div_val", "mem_len"])
            )
        self._config, self._device = config, device
        self.weights = _Weights(
            (name.removeprefix("transformer."), tensor.to(device, torch.float32))
            for name, tensor in weights.items()
            if not name.startswith("crit.")
        )
        self._distance_keys = self._keys_by_distance()

    def hidden_states(self, ids: Tensor) -> list[Tensor]:
        states = [self._embedded(ids)]
        for layer, distance_keys in enumerate(self._distance_keys):
            attention, feed = f"layers.{layer}.dec_attn", f"layers.{layer}.pos_ff"
            state = states[-1]
            state = self._normed(state + self._attended(state, attention, distance_keys), attention)
            inner = self._linear(state, f"{feed}.CoreNet.0", biased=True).relu()
            state = state + self._linear(inner, f"{feed}.CoreNet.3", biased=True)
            states.append(self._normed(state, feed))
        return states

    def randomised(self, seed: int) -> Self:
        generator = torch.Generator().manual_seed(seed)
        weights = {name: self._initial(name, generator) for name in sorted(self.weights)}
        return type(self)(self._config, weights, self._device)

    def cast(self, dtype: torch.dtype) -> None:
        for name in self.weights.keys() - {_FREQUENCIES}:
            self.weights[name] = self.weights[name].to(dtype)
        self._distance_keys = self._keys_by_distance()

    def _initial(self, name: str, generator: torch.Generator) -> Tensor:
        """The initialisation of transformers 4."""
        if name == _FREQUENCIES:
            return self.weights[name]
        weight = torch.zeros(self.weights[name].shape, dtype=torch.float32)
        if name.endswith(".bias"):
            return weight
        setting, usual = ("proj_init_std", 0.01) if "emb_projs" in name else ("init_std", 0.02)
        mean = 1 if name.endswith("layer_norm.weight") else 0
        return weight.normal_(mean, self._config.get(setting, usual), generator=generator)

    @property
    def _dtype(self) -> torch.dtype:
        return self.weights["word_emb.emb_projs.0"].dtype

    def _keys_by_distance(self) -> list[Tensor]:
        config = self._config
        distances = torch.arange(config["mem_len"], dtype=torch.float32, device=self._device)
        if config["clamp_len"] > 0:
            distances = distances.clamp(max=config["clamp_len"])
        with true_float32(self._device):
            angles = distances[:, None] * self.weights[_FREQUENCIES]
            positions = torch.cat([angles.sin(), angles.cos()], dim=1).to(self._dtype)
            return [
                self._linear(positions, f"layers.{layer}.dec_attn.r_net").view(
                    len(distances), config["n_head"], -1
                )
                for layer in range(config["n_layer"])
            ]

    def _embedded(self, ids: Tensor) -> Tensor:
        width = self._config["d_model"]
        state = torch.zeros(*ids.shape, width, dtype=self._dtype, device=ids.device)
        bounds = [0, *self._config["cutoffs"], self._config["vocab_size"]]
        for cluster, (low, high) in enumerate(pairwise(bounds)):
            inside = (ids >= low) & (ids < high)
            rows = self.weights[f"word_emb.emb_layers.{cluster}.weight"][ids[inside] - low]
            state[inside] = functional.linear(rows, self.weights[f"word_emb.emb_projs.{cluster}"])
        return state * float(width**0.5)

    def _attended(self, state: Tensor, name: str, distance_keys: Tensor) -> Tensor:
        """Scores are laid out by distance. A distance that reaches before the sentence lands in
        the zero memory: it takes its share of attention, and adds nothing to the sum."""
        batch, length, _ = state.shape
        span, heads, head_width = distance_keys.shape
        projected = self._linear(state, f"{name}.qkv_net")
        query, key, value = projected.view(batch, length, 3, heads, head_width).unbind(2)
        scores = torch.einsum(
            "bihd,mhd->bhim", query + self.weights[f"{name}.r_r_bias"], distance_keys
        )
        content = torch.einsum("bihd,bjhd->bhij", query + self.weights[f"{name}.r_w_bias"], key)

        # i − j turns a token's position into its distance, and a distance into a position.
        steps = torch.arange(length, device=state.device)
        back = steps[:, None] - steps
        near = min(length, span)
        by_distance = content.gather(3, back.clamp(min=0).expand_as(content)) * (back >= 0)
        scores[..., :near] += by_distance[..., :near]
        shares = (scores * head_width**-0.5).softmax(dim=3)
        by_position = shares.gather(3, back.clamp(0, span - 1).expand_as(content))
        by_position = by_position * ((back >= 0) & (back < span))
        mixed = torch.einsum("bhij,bjhd->bihd", by_position, value)
        return self._linear(mixed.reshape(batch, length, -1), f"{name}.o_net")

    def _linear(self, state: Tensor, name: str, biased: bool = False) -> Tensor:
        bias = self.weights[f"{name}.bias"] if biased else None
        return functional.linear(state, self.weights[f"{name}.weight"], bias)

    def _normed(self, state: Tensor, name: str) -> Tensor:
        weight, bias = (self.weights[f"{name}.layer_norm.{part}"] for part in ("weight", "bias"))
        epsilon = self._config.get("layer_norm_epsilon", 1e-5)
        return functional.layer_norm(state, weight.shape, weight, bias, epsilon)


def load_transformer_xl(context: LoadContext) -> TokenEncoder:
    folder = context.folder
    config = read_json(folder / "config.json")
    tokenize = _moses_words(folder / "vocab.json", config["vocab_size"])
    if (folder / "model.safetensors").is_file():
        weights = load_file(folder / "model.safetensors")
    else:
        weights = torch.load(folder / "pytorch_model.bin", map_location="cpu", weights_only=True)
    model = TransformerXL(config, weights, context.device)
    return TokenEncoder(
        tokenize,
        Reader(model, context.device),
        million_parameters=sum(map(torch.numel, model.weights.values())) / 1e6,
    )


def _moses_words(path: Path, size: int) -> Tokenize:
    words = read_json(path, dict[str, int] | list[str])
    ids: dict[str, int] = words if isinstance(words, dict) else {w: i for i, w in enumerate(words)}
    if "<unk>" not in ids or len(ids) != size:
        raise HarnessError(f"vocab.json must hold the model's {size} words, with <unk>")
    normalizer, tokenizer = MosesPunctNormalizer("en"), MosesTokenizer("en")

    def encode(text: str) -> list[int]:
        tokens = tokenizer.tokenize(
            normalizer.normalize(text), aggressive_dash_splits=True, escape=False
        )
        # WikiText-103 writes 1,000.5 as 1 @,@ 000 @.@ 5.
        spaced = re.sub(r"(?<=\d)[,.](?=\d)", r" @\g<0>@ ", " ".join(tokens))
        return [ids.get(token, ids["<unk>"]) for token in spaced.split()]

    return by_whole_words(encode)
