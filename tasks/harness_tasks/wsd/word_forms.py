"""Whether a target is a form of the word that it is listed under."""

from collections.abc import Sequence
from difflib import get_close_matches

from harness_tasks.own_files.typed_text import plain


def is_form(text: str, forms: Sequence[str]) -> bool:
    """Allows for endings, and for a changed letter or two."""
    return _contains(text, forms) or bool(get_close_matches(plain(text), forms, 1, 0.6))


def is_off_by_one(words: Sequence[str], index: int, forms: Sequence[str]) -> bool:
    """Whether a neighbour has the word in it, and the word at the index hasn't."""
    near = around(words, index)
    return not _contains(words[index], forms) and any(_contains(word, forms) for word in near)


def around(words: Sequence[str], index: int) -> Sequence[str]:
    return words[max(index - 1, 0) : index + 2]


def _contains(text: str, forms: Sequence[str]) -> bool:
    # Preparing a text puts spaces around its punctuation.
    unspaced = plain(text).replace(" ", "")
    return any(form.replace(" ", "") in unspaced for form in forms)
