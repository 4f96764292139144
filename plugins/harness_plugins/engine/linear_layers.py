"""Takes over the linear layers of whatever network runs inside it, and changes no weight."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch.overrides import TorchFunctionMode

# oneDNN compiles and keeps about 1 MB of code for each shape, so the shapes must be few.
_ONEDNN_ROW_STEP = 32


def has_onednn() -> bool:
    return torch.backends.mkldnn.is_available() and hasattr(torch.ops.mkldnn, "_linear_pointwise")


def prefers_onednn() -> bool:
    """MKL, torch's usual kernel, reaches half of oneDNN's speed on AMD processors with AVX-512.

    This is a rule and not a race, since a race could change the last digits from run to run.
    """
    return (
        has_onednn()
        and bool(torch.backends.mkldnn.enabled)
        and torch.backends.mkl.is_available()
        and torch.backends.cpu.get_cpu_capability() == "AVX512"
        and "AMD" in torch.cpu.get_capabilities().get("cpu_name", "")
    )


def onednn_linear(state: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """Reads the weight where it lies, also if transposed, so that no second copy is kept."""
    rows = state.reshape(-1, state.shape[-1])
    count = len(rows)
    if spare := -count % _ONEDNN_ROW_STEP:
        rows = torch.cat([rows, rows.new_zeros(spare, rows.shape[1])])
    output: Tensor = torch.ops.mkldnn._linear_pointwise(rows, weight, bias, "none", [], "")
    return output[:count].view(*state.shape[:-1], len(weight))


class LinearLayers(TorchFunctionMode):
    """From call number `trim_from` on, a layer computes only the `needed` of the batch's `tokens`.

    The other tokens get NaN, so a target that does depend on them becomes NaN too.
    """

    def __init__(
        self,
        onednn: bool = False,
        trim_from: int | None = None,
        needed: Tensor | None = None,
        tokens: int = 0,
    ) -> None:
        super().__init__()
        self._onednn, self._trim_from = onednn, trim_from
        self._needed, self._tokens = needed, tokens
        self.calls = 0

    def __torch_function__(
        self,
        func: Callable[..., Any],
        types: object,
        args: Sequence[Any] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> Any:
        if func is functional.linear and not kwargs and args[1].ndim == 2:
            return self._layer(*args)
        # GPT's Conv1D is a linear layer with a transposed weight.
        if func is torch.addmm and not kwargs and args[0].ndim == 1:
            bias, state, weight = args
            return self._layer(state, weight.T, bias)
        return func(*args, **(kwargs or {}))

    def _layer(self, state: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
        is_late = self._trim_from is not None and self.calls >= self._trim_from
        self.calls += 1
        fits_onednn = self._onednn and weight.dtype == torch.float32 and state.numel() > 0
        linear = onednn_linear if fits_onednn else functional.linear
        if not is_late or self._needed is None or state.shape[:-1].numel() != self._tokens:
            return linear(state, weight, bias)
        computed = linear(state.reshape(self._tokens, -1)[self._needed], weight, bias)
        output = computed.new_full((self._tokens, len(weight)), torch.nan)
        output[self._needed] = computed
        return output.view(*state.shape[:-1], -1)
