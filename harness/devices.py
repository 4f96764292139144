"""Chooses where models compute."""

import os

from harness.errors import UsageError

_THREAD_LIMITS = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS")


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


def share_machine(workers: int, device: str, cores: int) -> list[dict[str, str]]:
    """Each worker's environment. Where there are several GPUs, no two workers share one."""
    gpus = _gpus() if device in ("auto", "cuda") else []
    seats = [{"CUDA_VISIBLE_DEVICES": gpu} for gpu in gpus] if len(gpus) > 1 else [{}] * workers
    limit = os.environ.get("OMP_NUM_THREADS", "")
    threads = max(1, (int(limit) if limit.isdecimal() else cores) // len(seats[:workers]))
    return [{**seat, **dict.fromkeys(_THREAD_LIMITS, str(threads))} for seat in seats[:workers]]


def _gpus() -> list[str]:
    import torch

    count = torch.cuda.device_count()
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    return visible.split(",")[:count] if visible else list(map(str, range(count)))
