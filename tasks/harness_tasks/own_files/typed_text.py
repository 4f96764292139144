"""Removes the differences between texts that their typist can't see or didn't mean."""

import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

import regex

# A word keeps the apostrophes, hyphens and underscores inside it.
WORD = regex.compile(r"[^\s\p{P}]+(?:['’_-][^\s\p{P}]+)*")

# Soft hyphens, zero-width spaces and direction marks. The joiners stay: Persian spells with them.
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))
_AUTOCORRECTED = str.maketrans(
    {"\u2018": "'", "’": "'", "“": '"', "”": '"', "…": "...", "\u2011": "-"}
)
_EDGE_PUNCTUATION = regex.compile(r"(\p{P}*+)(.*[^\p{P}])?(.*)")


def tidy(text: str) -> str:
    """Composed accents, and single plain spaces."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    return " ".join(text.split())


def plain(text: str) -> str:
    """Tidy and lower-case, without a word processor's curly quotes."""
    text = tidy(text).lower()
    return text if text.isascii() else text.translate(_AUTOCORRECTED)


def name_key(text: str) -> str:
    """What `Dominant sense`, `dominant_sense` and `DominantSense` have in common."""
    return "".join(filter(str.isalnum, plain(text)))


def split_edges(word: str) -> tuple[str, str, str]:
    """The punctuation before a word, the word, and the punctuation after it."""
    before, core, after = _EDGE_PUNCTUATION.fullmatch(word).groups("")
    return before, core, after


def likely_meant(typed: str, names: Iterable[str]) -> str | None:
    """The name of which `typed` looks like a misspelling."""
    return next(iter(get_close_matches(typed, names, 1, 0.75)), None)
