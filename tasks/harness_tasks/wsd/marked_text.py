"""Naturally typed text with a [target], prepared as the study's stimuli were."""

import regex

from harness import HarnessError, Target

_MARKED = regex.compile(r"([^\[\]]*)\[([^\[\]]+)\]([^\[\]]*)")
# A word keeps the apostrophes and hyphens inside it. Other punctuation stands alone.
_TOKEN = regex.compile(r"[^\s\p{P}]+(?:['’-][^\s\p{P}]+)*|\p{P}")


def marked_target(text: str, origin: str) -> Target:
    """Lower-cases the text and splits off its punctuation."""
    match = _MARKED.fullmatch(text.lower())
    if not match:
        raise HarnessError(f"{origin}: mark exactly one target in [square brackets]")
    before, word, after = (" ".join(_TOKEN.findall(part)) for part in match.groups())
    start = len(before) + 1 if before else 0
    return Target(" ".join(filter(None, (before, word, after))), start, start + len(word), origin)


def marked(target: Target) -> str:
    return f"{target.text[: target.start]}[{target.word}]{target.text[target.end :]}"
