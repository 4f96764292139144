"""Finds a target's pieces among its sentence's tokens."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from harness import HarnessError, Target

# A vocabulary id or, for a model that reads characters, a word's character ids.
Token = int | tuple[int, ...]

# A tokenizer's full answer takes kilobytes for each sentence.
_SENTENCES_PER_CALL = 1024


@dataclass(frozen=True, slots=True)
class Tokenized:
    tokens: tuple[Token, ...]
    pieces: Sequence[int]


Tokenize = Callable[[Sequence[Target]], list[Tokenized]]


def by_offsets(tokenizer: Any) -> Tokenize:
    """For a transformers tokenizer that knows each token's characters."""

    def tokenize(targets: Sequence[Target]) -> list[Tokenized]:
        positions_of = defaultdict(list)
        for position, target in enumerate(targets):
            positions_of[target.text].append(position)
        texts, found = list(positions_of), {}
        for start in range(0, len(texts), _SENTENCES_PER_CALL):
            some = texts[start : start + _SENTENCES_PER_CALL]
            for text, (tokens, spans) in zip(some, _with_spans(tokenizer, some), strict=True):
                for position in positions_of[text]:
                    pieces = [i for i, span in spans if _belongs(span, targets[position])]
                    found[position] = Tokenized(tokens, pieces)
        return [found[position] for position in range(len(targets))]

    return tokenize


def _with_spans(
    tokenizer: Any, texts: list[str]
) -> Iterator[tuple[tuple[int, ...], list[tuple[int, tuple[int, int]]]]]:
    """Each text's tokens, and the index and characters of each one that is not special."""
    encoded = tokenizer(
        texts,
        padding=False,
        truncation=False,
        return_offsets_mapping=True,
        return_special_tokens_mask=True,
        verbose=False,
    )
    columns = encoded["input_ids"], encoded["offset_mapping"], encoded["special_tokens_mask"]
    for ids, spans, special in zip(*columns, strict=True):
        yield tuple(ids), [(i, span) for i, span in enumerate(spans) if not special[i]]


def _belongs(span: tuple[int, int], target: Target) -> bool:
    start, end = span
    # A lone word-start marker covers the space before its word, or nothing at all.
    is_marker = end == target.start and target.text[start:end] in ("", " ")
    return is_marker or (start < target.end and end > target.start)


def by_whole_words(
    encode: Callable[[str], Sequence[Token]],
    before: Sequence[Token] = (),
    after: Sequence[Token] = (),
) -> Tokenize:
    """For a tokenizer with no offsets, which must split a word alike wherever it stands.

    `before` and `after` are the special tokens around a sentence.
    """

    def tokenize(targets: Sequence[Target]) -> list[Tokenized]:
        tokens_of = cache(lambda text: tuple(encode(text)))
        found = []
        for target in targets:
            sentence, word = tokens_of(target.text), tokens_of(target.word)
            through_word = tokens_of(target.text[: target.end])
            end = len(through_word)
            start = end - len(word)
            if start < 0 or sentence[:end] != through_word or sentence[start:end] != word:
                raise HarnessError(
                    f"{target.origin}: this model's tokenizer joins the target to its neighbours. "
                    "Put spaces around it."
                )
            pieces = range(len(before) + start, len(before) + end)
            found.append(Tokenized((*before, *sentence, *after), pieces))
        return found

    return tokenize
