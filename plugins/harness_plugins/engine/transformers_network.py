"""A transformers model as the engine's network."""

import copy
import inspect
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain
from typing import Any, Self

import torch
from torch import Tensor
from torch.nn import functional

from harness import HarnessError
from harness_plugins.engine.rows import visible_slots

_TANH_GELUS = ("NewGELUActivation", "FastGELUActivation")


def has_decoder(model: Any) -> bool:
    return "decoder_input_ids" in inspect.signature(model.forward).parameters


class TransformersNetwork:
    """Of an encoder–decoder, only the encoder is kept."""

    def __init__(self, whole: Any, device: str) -> None:
        # An encoder's initialisation can depend on the class around it, as T5's embeddings do.
        self._architecture, self._config, self._device = type(whole), whole.config, device
        self.model = (whole.get_encoder() if has_decoder(whole) else whole).eval().to(device)
        caches = getattr(self.model.config, "use_cache", False)
        self._options = {"use_cache": False} if caches else {}
        self._spelt_out_gelus = [
            module for module in self.model.modules() if type(module).__name__ in _TANH_GELUS
        ]

    def hidden_states(self, ids: Tensor) -> Sequence[Tensor]:
        # Token type ids would change XLNet's output.
        return self._states(input_ids=ids, attention_mask=torch.ones_like(ids))

    def tree_states(self, ids: Tensor, depths: Tensor) -> Sequence[Tensor]:
        """For rows of prefix trees. Many models misread these inputs, so this needs a probe."""
        dtype, visible = self.model.dtype, visible_slots(depths)[:, None]
        mask = torch.zeros_like(visible, dtype=dtype).masked_fill(~visible, torch.finfo(dtype).min)
        return self._states(input_ids=ids, attention_mask=mask, position_ids=depths)

    @contextmanager
    def fused_activations(self) -> Iterator[None]:
        """transformers spells GPT-2's and ALBERT's GELU out in eight passes over memory."""
        for module in self._spelt_out_gelus:
            module.forward = partial(functional.gelu, approximate="tanh")
        try:
            yield
        finally:
            for module in self._spelt_out_gelus:
                del module.forward

    def randomised(self, seed: int) -> Self:
        # Drawn on the CPU, so that a seed means the same weights on every device.
        with torch.random.fork_rng(devices=[]), torch.device("cpu"):
            torch.default_generator.manual_seed(seed)
            whole = self._architecture._from_config(
                copy.deepcopy(self._config), dtype=torch.float32
            )
        return type(self)(whole, self._device)

    def cast(self, dtype: torch.dtype) -> None:
        for name, tensor in chain(self.model.named_parameters(), self.model.named_buffers()):
            # Rounded rotary frequencies would turn late positions by the wrong angle.
            if tensor.is_floating_point() and not name.endswith("inv_freq"):
                tensor.data = tensor.data.to(dtype)

    def _states(self, **inputs: Tensor) -> Sequence[Tensor]:
        output = self.model(**inputs, output_hidden_states=True, **self._options)
        states = getattr(output, "hidden_states", None)
        if not isinstance(states, tuple | list):
            raise HarnessError(f"{type(self.model).__name__} does not return its hidden states")
        return states
