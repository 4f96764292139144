"""Naturally typed text with a [target], prepared as the study's stimuli were."""

import regex

from harness import HarnessError, Target
from harness_tasks.own_files.typed_text import WORD, tidy

# Chinese and Japanese keyboards type full-width brackets.
_WIDE_BRACKETS = str.maketrans("\uff3b\uff3d", "[]")
_MARKED = regex.compile(r"([^\[\]]*)\[([^\[\]]+)\]([^\[\]]*)")
_TOKEN = regex.compile(rf"{WORD.pattern}|\p{{P}}")


def marked_target(text: str, origin: str) -> Target:
    """Lower-cases the text, splits off its punctuation, and sets the target apart by spaces."""
    # Curly apostrophes stay: the study's published cosines are of stories that have them.
    match = _MARKED.fullmatch(tidy(text).lower().translate(_WIDE_BRACKETS))
    if not match:
        raise HarnessError(f"{origin}: mark exactly one target in [square brackets]")
    before, word, after = (" ".join(_TOKEN.findall(part)) for part in match.groups())
    start = len(before) + 1 if before else 0
    return Target(" ".join(filter(None, (before, word, after))), start, start + len(word), origin)


def opens_mark(text: str) -> bool:
    return "[" in text.translate(_WIDE_BRACKETS)


def marked(target: Target) -> str:
    return f"{target.text[: target.start]}[{target.word}]{target.text[target.end :]}"
