"""Chooses where models compute."""

from harness.errors import UsageError


def resolve_device(device: str) -> str:
    """`auto` becomes this machine's accelerator, or the CPU. Any other device must exist."""
    if device == "cpu":
        return device
    import torch

    present = ["cpu"]
    if torch.backends.mps.is_available():
        present.insert(0, "mps")
    if torch.cuda.is_available():
        present[:0] = ["cuda", *(f"cuda:{index}" for index in range(torch.cuda.device_count()))]
    if device == "auto":
        return present[0]
    if device not in present:
        raise UsageError(f"There is no device '{device}' here. Choose auto, {', '.join(present)}.")
    return device
