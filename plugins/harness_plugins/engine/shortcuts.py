"""The ways to reach the same vectors with less work. `probes` decides which a network gets."""

from dataclasses import dataclass

from harness_plugins.engine.rows import Row, cut_after_targets, packed

# Attention costs a row's width for each token, and the spare slots about a sentence for each row.
TREE_WIDTH = 128
TREE_DEPTH = 32


@dataclass(frozen=True)
class Shortcuts:
    """Sentences of up to `tree_depth` tokens, once `cut`, share rows of `tree_width` slots.

    `trim_from` is the number of the first linear layer that skips the tokens of no target.
    """

    onednn: bool = False
    fused_activations: bool = False
    trim_from: int | None = None
    cut: bool = False
    tree_depth: int = 0
    tree_width: int = 0

    def arrange(self, sentences: list[Row]) -> list[Row]:
        if not self.cut:
            return sentences
        prefixes = cut_after_targets(sentences)
        trees = packed((row for row in prefixes if len(row) <= self.tree_depth), self.tree_width)
        return trees + [row for row in prefixes if len(row) > self.tree_depth]


PLAIN = Shortcuts()
