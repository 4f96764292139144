"""The ways to encode a corpus, and the clock around them. Each runs in a process of its own."""

import random
import resource
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from encoding_jobs import HARNESS, MINICONS, ONE_BY_ONE, SORTED, Job, Measurement, model_named
from torch import Tensor
from torch.nn import functional
from torch.utils.flop_counter import FlopCounterMode

from harness import LoadContext, Target
from harness.encoding import SharedEncoder
from harness_plugins.engine.encoder import TokenEncoder
from harness_plugins.engine.linear_layers import has_onednn, onednn_linear
from harness_plugins.engine.rows import Row, cut_after_targets
from harness_plugins.engine.shortcuts import PLAIN, Shortcuts
from harness_plugins.engine.transformers_network import has_decoder

_BATCH_SIZES = {ONE_BY_ONE: 1, MINICONS: 32, SORTED: 64}

_Encode = Callable[[Sequence[Target]], Tensor]


def measure(contender: str, job: Job) -> Measurement:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return _harness(job) if contender == HARNESS else _peer(contender, job)


def peak_flops() -> tuple[float, str]:
    """The best rate of any float32 kernel at a feed-forward layer's shapes, and what reached it."""
    kernels: dict[str, Callable[[Tensor, Tensor], Tensor]] = {"torch's default": functional.linear}
    if has_onednn():
        kernels["oneDNN"] = onednn_linear
    rates = []
    for rows, inputs, outputs in [(1024, 768, 3072), (2048, 3072, 768), (2048, 2048, 2048)]:
        state, weight = torch.randn(rows, inputs), torch.randn(outputs, inputs)
        for name, kernel in kernels.items():
            seconds = min(_timed(partial(kernel, state, weight))[0] for _ in range(10))
            rates.append((2 * rows * inputs * outputs / seconds, name))
    rate, name = max(rates)
    return rate, f"{name}, {torch.get_num_threads()} threads"


def _harness(job: Job) -> Measurement:
    encoder = model_named(job.model).load(LoadContext(job.folder, "cpu", 0))
    assert isinstance(encoder, TokenEncoder)
    encoder.encode(job.targets[:1])
    shared = SharedEncoder(encoder)
    seconds, _ = _timed(lambda: shared.prefetch(job.targets))
    peak_bytes = _peak_bytes()
    return Measurement(
        seconds,
        peak_bytes,
        dict(enumerate(shared.encode(job.targets))),
        weight_bytes=4e6 * encoder.million_parameters,
        needed_flops=_needed_flops(encoder, job.targets),
    )


def _needed_flops(encoder: TokenEncoder, targets: Sequence[Target]) -> float:
    """The linear layers' arithmetic for each distinct sentence or, in a causal model, each
    distinct prefix, without the last layers' work on tokens of no target."""
    sentences = encoder.sentences(targets)
    shortcuts = encoder.shortcuts(sentences)
    # A token is known by all that it can see, and by its slot.
    rows = cut_after_targets(sentences) if shortcuts.cut else sentences

    def token(row: Row, slot: int) -> tuple[int, int]:
        return hash(tuple(row.tokens[: slot + 1] if shortcuts.cut else row.tokens)), slot

    tokens = {token(row, slot) for row in rows for slot in range(len(row))}
    read = {token(row, slot) for row in rows for slots in row.targets.values() for slot in slots}
    sample = Row(max(sentences, key=len).tokens, {0: [0]})

    def flops(taken: Shortcuts) -> int:
        with FlopCounterMode(display=False) as counter:
            encoder.reader.read([sample], taken)
        counts = counter.get_flop_counts()["Global"]
        return sum(counts.get(product, 0) for product in (torch.ops.aten.mm, torch.ops.aten.addmm))

    whole, trimmed = flops(PLAIN), flops(Shortcuts(trim_from=shortcuts.trim_from))
    saved = (whole - trimmed) / (len(sample) - 1)
    return len(tokens) * whole / len(sample) - (len(tokens) - len(read)) * saved


def _peer(contender: str, job: Job) -> Measurement:
    tokenizer = transformers.AutoTokenizer.from_pretrained(job.folder)
    lengths = [len(ids) for ids in tokenizer([target.text for target in job.targets])["input_ids"]]
    order, size = list(range(len(lengths))), _BATCH_SIZES[contender]
    if contender == SORTED:
        order.sort(key=lengths.__getitem__)

    def padded_tokens(batch: list[int]) -> int:
        return len(batch) * max(lengths[position] for position in batch)

    batches = [order[start : start + size] for start in range(0, len(order), size)]
    random.Random(0).shuffle(batches)
    sample = _evenly_spread(sorted(batches, key=padded_tokens), job.share)
    encode = _minicons(job.folder) if contender == MINICONS else _loop(job.folder, tokenizer)
    with torch.no_grad():
        encode(job.targets[:1])
        seconds, answers = _timed(lambda: [encode([job.targets[i] for i in b]) for b in sample])
    scale = sum(map(padded_tokens, batches)) / sum(map(padded_tokens, sample))
    positions = [position for batch in sample for position in batch]
    vectors = dict(zip(positions, np.concatenate(answers), strict=True))
    return Measurement(seconds * scale, _peak_bytes(), vectors)


def _evenly_spread(batches: list[list[int]], share: float) -> list[list[int]]:
    """Whole batches of the full run, since a sample batched anew would have more padding."""
    count = max(1, round(share * len(batches)))
    return [batches[int((i + 0.5) * len(batches) / count)] for i in range(count)]


def _loop(folder: Path, tokenizer: Any) -> _Encode:
    model = _without_decoder(transformers.AutoModel.from_pretrained(folder, dtype=torch.float32))
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token or tokenizer.unk_token

    def encode(targets: Sequence[Target]) -> Tensor:
        inputs = tokenizer(
            [target.text for target in targets],
            padding=True,
            padding_side="right",
            return_offsets_mapping=True,
            return_tensors="pt",
        )
        states = model(
            input_ids=inputs["input_ids"],
            attention_mask=inputs["attention_mask"],
            output_hidden_states=True,
        ).hidden_states
        starts, ends = inputs["offset_mapping"].unbind(2)
        first, last = torch.tensor([(t.start, t.end) for t in targets]).T[:, :, None]
        # Special tokens and padding end at 0. A lone word-start marker ends where its word starts.
        inside = ((ends > 0) & (ends >= first) & (starts < last))[:, :, None]
        summed = torch.stack(states[-4:]).sum(dim=0)
        vectors: Tensor = (summed * inside).sum(dim=1) / inside.sum(dim=1)
        return vectors

    return encode


def _minicons(folder: Path) -> _Encode:
    from minicons.cwe import CWE

    extractor = CWE(str(folder))
    extractor.model = _without_decoder(extractor.model)
    layers = list(range(extractor.layers + 1))[-4:]

    def encode(targets: Sequence[Target]) -> Tensor:
        spans = [(target.text, (target.start, target.end)) for target in targets]
        return torch.stack(extractor.extract_representation(spans, layer=layers)).sum(dim=0)

    return encode


def _without_decoder(model: Any) -> Any:
    return model.get_encoder() if has_decoder(model) else model


def _timed(work: Callable[[], Any]) -> tuple[float, Any]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def _peak_bytes() -> int:
    unit = 1 if sys.platform == "darwin" else 1024
    return unit * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
