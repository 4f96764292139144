"""Some published choices rest on margins under 1e-3, which reduced precision would flip."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch


@contextmanager
def true_float32(device: str) -> Iterator[None]:
    """No gradients, TF32 or autocast, whatever the calling program has turned on."""
    backends: Any = torch.backends
    kernels = [backends.cuda.matmul, backends.cudnn.conv, backends.mkldnn.matmul]
    earlier = [kernel.fp32_precision for kernel in kernels]
    try:
        for kernel in kernels:
            kernel.fp32_precision = "ieee"
        with torch.inference_mode(), torch.autocast(torch.device(device).type, enabled=False):
            yield
    finally:
        for kernel, precision in zip(kernels, earlier, strict=True):
            kernel.fp32_precision = precision
