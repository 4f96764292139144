"""Lays sentences out as the rows of batches."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor

from harness_plugins.engine.tokens import Token, Tokenized


@dataclass(slots=True)
class Row:
    """`targets` gives the slots of each target's pieces, by the target's position in the call.

    A row with `depths` holds prefix trees in depth-first order, and not one sentence.
    """

    tokens: list[Token]
    targets: dict[int, Sequence[int]] = field(default_factory=dict)
    depths: list[int] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.tokens)


def distinct_sentences(tokenized: Iterable[Tokenized]) -> list[Row]:
    served: dict[tuple[Token, ...], dict[int, Sequence[int]]] = defaultdict(dict)
    for position, target in enumerate(tokenized):
        served[target.tokens][position] = target.pieces
    return [Row(list(tokens), targets) for tokens, targets in served.items()]


def cut_after_targets(sentences: Iterable[Row]) -> list[Row]:
    """Each sentence up to its last target, in sorted order. One that begins another joins it."""
    prefixes = [
        Row(row.tokens[: max(map(max, row.targets.values())) + 1], dict(row.targets))
        for row in sentences
    ]
    kept: list[Row] = []
    for row in sorted(prefixes, key=lambda row: row.tokens, reverse=True):
        if kept and kept[-1].tokens[: len(row)] == row.tokens:
            kept[-1].targets.update(row.targets)
        else:
            kept.append(row)
    return kept


def packed(sentences: Iterable[Row], width: int) -> list[Row]:
    """Rows of `width` slots, in which each sentence shares its start with the one before."""
    trees: list[Row] = []
    previous: list[Token] = []
    path: list[int] = []
    for sentence in sentences:
        shared = _shared_length(previous, sentence.tokens)
        if not trees or len(trees[-1]) + len(sentence) - shared > width:
            trees.append(Row([]))
            shared = 0
        tree, previous = trees[-1], sentence.tokens
        path[shared:] = range(len(tree), len(tree) + len(sentence) - shared)
        tree.tokens += sentence.tokens[shared:]
        tree.depths += range(shared, len(sentence))
        for position, pieces in sentence.targets.items():
            tree.targets[position] = [path[piece] for piece in pieces]
    for tree in trees:
        # Spare slots hold trees of one token, which nothing else sees.
        spare = width - len(tree)
        tree.tokens += tree.tokens[:1] * spare
        tree.depths += [0] * spare
    return trees


def visible_slots(depths: Tensor) -> Tensor:
    """Whether slot j is slot i or one of its ancestors, at `[row, i, j]`."""
    slots = torch.arange(depths.shape[1], device=depths.device)
    # The subtree of j ends at the first later slot that is no deeper.
    ends_subtree = (slots[:, None] > slots) & (depths[:, :, None] <= depths[:, None, :])
    return (slots[:, None] >= slots) & (ends_subtree.cumsum(dim=1) == 0)


def of_one_shape(rows: Iterable[Row]) -> list[list[Row]]:
    """The groups whose rows can share a batch with no padding."""
    groups = defaultdict(list)
    for row in rows:
        groups[len(row), bool(row.depths)].append(row)
    return list(groups.values())


def _shared_length(first: Sequence[Token], second: Sequence[Token]) -> int:
    differences = (i for i, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))
