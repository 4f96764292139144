"""Words and objects' labels, from text as people type it."""

import regex

from harness import UsageError
from harness_tasks.own_files.typed_text import WORD, plain, split_edges

_LIST_MARKS = regex.compile(r"[,;\u3001\uff0c\uff1b\u060c]")


def words_in(text: str) -> tuple[str, ...]:
    """Lower-cased, and without punctuation."""
    return tuple(WORD.findall(plain(text)))


def labels_in(text: str, origin: str) -> tuple[str, ...]:
    """Labels between spaces, or between commas."""
    pieces = [piece.split() for piece in _LIST_MARKS.split(plain(text)) if piece.strip()]
    for piece in pieces:
        if len(pieces) > 1 and len(piece) > 1:
            raise UsageError(
                f"{origin}: '{' '.join(piece)}' may be one object or several. Write "
                f"{'_'.join(piece)}, or put a comma after each"
            )
    labels = (split_edges(label)[1] for piece in pieces for label in piece)
    return tuple(filter(None, labels))
