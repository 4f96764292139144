"""Writes folders of data as users do."""

import csv
from pathlib import Path

import openpyxl
import pytest

from harness import UsageError


def write_table(path, rows, **dialect):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix.lower() == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    else:
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, **dialect).writerows(rows)
    return path.parent


def write_files(files, folder="data"):
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(folder)


def assert_faults(read, *expected):
    """There is one line for each expected tuple of fragments, and no other."""
    with pytest.raises(UsageError) as refusal:
        read()
    lines = str(refusal.value).splitlines()
    for fragments in expected:
        assert any(all(part in line for part in fragments) for line in lines), (fragments, lines)
    assert len(lines) == len(expected), lines
