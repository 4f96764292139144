"""Finds a user's files whatever their case, and reads their text."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from harness import UsageError
from harness_tasks.own_files import limits
from harness_tasks.own_files.typed_text import likely_meant, name_key

_DATA_SUFFIXES = (".csv", ".tsv", ".xlsx", ".txt", ".xls", ".xlsm", ".ods", ".numbers", ".rtf", "")


def entries(folder: Path) -> list[Path]:
    """All but hidden files, Excel's lock files and what a Mac adds to a zip file."""
    try:
        return sorted(p for p in folder.iterdir() if not p.name.startswith((".", "~$", "__MACOSX")))
    except OSError as error:
        raise UsageError(f"{folder}: it can't be read ({error.strerror})") from error


def find_files(folder: Path, name: str, suffixes: Sequence[str]) -> list[Path]:
    """The files of that name. Where there is none, one of nearly that name is refused."""
    key = name_key(name)
    files = [p for p in entries(folder) if p.is_file() and p.suffix.lower() in _DATA_SUFFIXES]
    found = [p for p in files if name_key(p.stem) == key and p.suffix.lower() in suffixes]
    near = [] if found else [p for p in files if _nearly(name_key(p.stem), key)]
    if near:
        names = " or ".join(name + suffix for suffix in suffixes)
        advice = f"it is not read. Save it as {names}, or move it out of the folder"
        raise UsageError("\n".join(f"{path}: {advice}" for path in near))
    return found


def _nearly(stem: str, key: str) -> bool:
    return key in stem or (len(stem) > 3 and stem in key) or bool(likely_meant(stem, [key]))


def read_bytes(path: Path) -> bytes:
    try:
        limits.require_within(limits.FILE_BYTES, path.stat().st_size, "bytes", str(path))
        return path.read_bytes()
    except OSError as error:
        raise UsageError(f"{path}: it can't be read ({error.strerror})") from error


def read_text(path: Path) -> str:
    """With every kind of line end as a line feed."""
    advice = "the text is not UTF-8. Save it as 'CSV UTF-8' from Excel, or as UTF-8 from an editor"
    try:
        text = read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = len(error.object[: error.start + 1].splitlines())
        raise UsageError(f"{path}, line {line}: {advice}") from error
    if "\0" in text:
        raise UsageError(f"{path}: {advice}")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    limits.require_within(limits.ROWS, text.count("\n"), "rows", str(path))
    return text


def copy_example(example: Path, folder: Path) -> None:
    """Raises `FileExistsError` sooner than replace a file."""
    for source in sorted(path for path in example.rglob("*") if path.is_file()):
        copy = folder / source.relative_to(example)
        copy.parent.mkdir(parents=True, exist_ok=True)
        with source.open("rb") as reader, copy.open("xb") as writer:
            shutil.copyfileobj(reader, writer)
