"""Tries each shortcut on the network itself, and keeps those that give the plain path's vectors.

Nothing is taken from a model's class or configuration, which can't tell what its code does.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle, islice

import torch
from torch import Tensor

from harness_plugins.engine.linear_layers import LinearLayers, prefers_onednn
from harness_plugins.engine.reader import Reader
from harness_plugins.engine.rows import Row, of_one_shape
from harness_plugins.engine.shortcuts import PLAIN, TREE_DEPTH, TREE_WIDTH, Shortcuts
from harness_plugins.engine.tokens import Token

TOLERANCE = 1e-5

_SHORT = 8

# For each target's position, its vector from each readout.
_Readings = dict[int, Sequence[Tensor]]


def worth_probing(sentences: Sequence[Row]) -> bool:
    """The probes take some twenty small passes, and five as long as the longest sentence."""
    lengths = [len(sentence) for sentence in sentences]
    return sum(lengths) >= 1000 + 20 * max(lengths, default=0) and max(lengths) > 2


def verified_shortcuts(reader: Reader, sentences: Sequence[Row], limit: int | None) -> Shortcuts:
    try:
        return _probed(reader, sentences, limit)
    # The model can't read the probes. If it can't read the sentences either, that shows next.
    except Exception:
        return PLAIN


def _probed(reader: Reader, sentences: Sequence[Row], limit: int | None) -> Shortcuts:
    by_length = sorted(sentences, key=len)
    # Not the longest sentence itself: were it one word repeated, attention would hardly matter.
    vocabulary = dict.fromkeys(token for sentence in sentences for token in sentence.tokens)
    probe = list(islice(cycle(vocabulary), len(by_length[-1])))
    shortcuts = _with_layout(_arithmetic(reader, probe[:_SHORT]), reader, probe, limit)
    sample = [by_length[i] for i in sorted({0, len(by_length) // 2, len(by_length) - 1})]
    expected = _readings(reader, sample)
    # A recurrent network calls its layers once per token, so their numbers shift with the length.
    untrimmed = replace(shortcuts, trim_from=None)
    # A network can amplify another kernel's rounding beyond the tolerance, as ALBERT's does.
    usual_kernels = replace(shortcuts, onednn=False, fused_activations=False)
    for candidate in (shortcuts, untrimmed, usual_kernels):
        if _agrees(reader, candidate.arrange(sample), candidate, expected):
            return candidate
    return PLAIN


def _arithmetic(reader: Reader, tokens: list[Token]) -> Shortcuts:
    rows = [Row(tokens, {0: [len(tokens) - 1]}), Row(tokens, {1: [1]})]
    with LinearLayers() as layers:
        expected = _readings(reader, rows)

    def holds(shortcuts: Shortcuts) -> bool:
        return _agrees(reader, rows, shortcuts, expected)

    first = bisect_left(range(layers.calls), True, key=lambda i: holds(Shortcuts(trim_from=i)))
    return Shortcuts(
        onednn=reader.device == "cpu" and prefers_onednn() and holds(Shortcuts(onednn=True)),
        fused_activations=holds(Shortcuts(fused_activations=True)),
        trim_from=first if first < layers.calls else None,
    )


def _with_layout(
    shortcuts: Shortcuts, reader: Reader, tokens: list[Token], limit: int | None
) -> Shortcuts:
    def prefix(length: int) -> Row:
        return Row(tokens[:length], {slot: [slot] for slot in range(length)})

    # These fail where a token sees later ones, or where the length sets the positions' scale.
    expected = _readings(reader, [prefix(len(tokens))])
    lengths = sorted({1, 2, len(tokens) // 2})
    if not all(_agrees(reader, [prefix(length)], PLAIN, expected) for length in lengths):
        return shortcuts
    width = min(TREE_WIDTH, limit or TREE_WIDTH)
    depth = min(TREE_DEPTH, len(tokens))
    # The deepest path and the shortest, as far from their roots as a row allows, and a late root.
    paths = [(depth, 1), (2, 1), (depth, 0)]
    trees = [_interrupted(tokens[:length], gap_at, width) for length, gap_at in paths]
    if _agrees(reader, trees, PLAIN, expected):
        return replace(shortcuts, cut=True, tree_depth=depth, tree_width=width)
    return replace(shortcuts, cut=True)


def _interrupted(path: list[Token], gap_at: int, width: int) -> Row:
    """A row whose spare slots lie before `path[gap_at]`, and hold siblings of that token."""
    gap = width - len(path)
    return Row(
        [*path[:gap_at], *islice(cycle(path[::-1]), gap), *path[gap_at:]],
        {i: [i if i < gap_at else i + gap] for i in range(len(path))},
        [*range(gap_at), *[gap_at] * gap, *range(gap_at, len(path))],
    )


def _read(
    reader: Reader, rows: Sequence[Row], shortcuts: Shortcuts
) -> list[tuple[int, Sequence[Tensor]]]:
    found: list[tuple[int, Sequence[Tensor]]] = []
    for batch in of_one_shape(rows):
        readouts = [vectors.cpu() for vectors in reader.read(batch, shortcuts)]
        positions = [position for row in batch for position in row.targets]
        found += zip(positions, zip(*readouts, strict=True), strict=True)
    return found


def _readings(reader: Reader, rows: Sequence[Row]) -> _Readings:
    return dict(_read(reader, rows, PLAIN))


def _agrees(reader: Reader, rows: Sequence[Row], shortcuts: Shortcuts, expected: _Readings) -> bool:
    try:
        found = _read(reader, rows, shortcuts)
    # A model refuses an input that it doesn't know with whatever error its code happens to meet.
    except Exception:
        return False
    return all(
        torch.dist(actual, plain) <= TOLERANCE * plain.norm()
        for position, vectors in found
        for actual, plain in zip(vectors, expected[position], strict=True)
    )
