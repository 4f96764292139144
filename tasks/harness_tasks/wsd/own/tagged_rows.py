"""The word, the senses and the target in a row of sentences or of stimuli."""

from harness import Target
from harness_tasks.own_files.numbers import whole_number
from harness_tasks.own_files.table import Row
from harness_tasks.own_files.typed_text import plain, split_edges
from harness_tasks.wsd.marked_text import marked_target, opens_mark
from harness_tasks.wsd.word_forms import is_form, is_off_by_one

# A column's name says where its count starts, so that it is never guessed.
INDEX_COLUMNS = {"index_from_0": 0, "index_from_1": 1}


def word_of(row: Row) -> str:
    return _forms(row)[0]


def sense_name(word: str, typed: str) -> str:
    """`Music group` and `band_music_group` are one sense of *band*."""
    return plain(typed).replace(" ", "_").removeprefix(f"{word.replace(' ', '_')}_")


def target_of(row: Row, column: str) -> Target:
    (text,), forms = row.filled(column), _forms(row)
    indexed = {name: _index(row, name, text.split()) for name in INDEX_COLUMNS if row[name]}
    if len(set(indexed.values())) > 1:
        raise row.fault(f"{' and '.join(indexed)} point to different words")
    for name, index in indexed.items():
        text = _marked_at(row, name, text.split(), index)
    if not opens_mark(text):
        raise row.fault(
            f"no target is marked. Put '{forms[0]}' in [square brackets], or give its place "
            f"under {' or '.join(INDEX_COLUMNS)}"
        )
    target = marked_target(text, row.origin)
    if not is_form(target.word, forms):
        raise row.fault(
            f"the target is '{target.word}', but the word is '{forms[0]}'. If that is a form of "
            f"it, write the word as '{forms[0]}/{target.word}'"
        )
    return target


def _forms(row: Row) -> list[str]:
    """`mouse/mice` is the word *mouse*, with an irregular form."""
    (typed,) = row.filled("word")
    return [form for form in map(plain, typed.split("/")) if form] or [typed]


def _index(row: Row, column: str, words: list[str]) -> int:
    number = whole_number(row[column])
    if number is None:
        raise row.fault(f"'{row[column]}' under {column} is not a whole number")
    index = number - INDEX_COLUMNS[column]
    if not 0 <= index < len(words):
        raise row.fault(
            f"{column} is {number}, but the {len(words)} words between spaces are numbered from "
            f"{INDEX_COLUMNS[column]} to {len(words) - 1 + INDEX_COLUMNS[column]}"
        )
    return index


def _marked_at(row: Row, column: str, words: list[str], index: int) -> str:
    pointing = f"{column} points to '{words[index]}'"
    if any(map(opens_mark, words)):
        if not opens_mark(words[index]):
            raise row.fault(f"{pointing}, and the brackets to another word")
        return " ".join(words)
    if is_off_by_one(words, index, _forms(row)):
        raise row.fault(f"{pointing}, next to '{word_of(row)}'. It is off by one")
    before, word, after = split_edges(words[index])
    return " ".join([*words[:index], f"{before}[{word}]{after}", *words[index + 1 :]])
