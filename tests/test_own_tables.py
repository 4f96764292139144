"""The table reader gives the clean file's rows, or names each faulty one."""

import io
import tempfile
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness_tasks.own_files import limits
from harness_tasks.own_files.faults import Faults
from harness_tasks.own_files.header import Layout
from harness_tasks.own_files.numbers import percentages, whole_number
from harness_tasks.own_files.table import read_table
from support.own_folders import assert_faults, write_files, write_table

LAYOUT = Layout("ratings", ("word", "mean_score"), ("recording",))
CLEAN = "word,mean_score\ncafé,1\nice cream,2\n"
ROWS = [{"word": "café", "mean_score": "1"}, {"word": "ice cream", "mean_score": "2"}]


def read(folder="data"):
    faults = Faults()
    rows = read_table(Path(folder), LAYOUT, faults)
    faults.refuse()
    return rows and [dict(row.cells) for row in rows]


def read_percentages():
    faults = Faults()
    rows = read_table(Path("data"), LAYOUT, faults)
    values = [value for _, value in percentages(rows, "mean_score", faults)]
    faults.refuse()
    return values


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in [["word", "mean_score"], *rows]:
        book.active.append(row)
    Path("data").mkdir(exist_ok=True)
    return book


def rewrite_sheet(old, new, path="data/ratings.xlsx"):
    with zipfile.ZipFile(io.BytesIO(Path(path).read_bytes())) as source:
        parts = {name: source.read(name) for name in source.namelist()}
    assert old in parts["xl/worksheets/sheet1.xml"]
    parts["xl/worksheets/sheet1.xml"] = parts["xl/worksheets/sheet1.xml"].replace(old, new)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "sep=:\n" + CLEAN.replace(",", ":"),
        'My ratings; "final", word\n\n' + CLEAN,
        ",,,\n,word,,mean_score,\n\n,café,,1,\n , ,,\n,ice cream,,2\n",
        " Mean Score ,notes,WORD\n1,x,café\n2,,ice cream",
        'word,mean_score\n cafe\u0301\u200b,1\u00a0\n"ice\u00a0\ncream",2\n',
        "word,mean_score\ncafé,1\nword,mean_score\nice cream,2\n",
        ",word,mean_score\n0,café,1\n1,ice cream,2\n",
    ],
)
def test_a_saved_form_gives_the_clean_rows(text):
    assert read(write_files({"ratings.csv": text})) == ROWS


WORDS = st.sampled_from(["null", "NA", "nan", "TRUE", "None", '"so", he; said', "橋", "007", "a|b"])


@given(
    words=st.lists(st.tuples(WORDS, WORDS), min_size=1, max_size=4),
    name=st.sampled_from(["ratings.csv", "Ratings.TSV", "RATINGS.xlsx"]),
    delimiter=st.sampled_from(",;\t"),
    above=st.integers(0, 3),
    left=st.integers(0, 2),
)
def test_any_table_is_read_back_with_its_row_numbers(words, name, delimiter, above, left):
    rows = [["Title"]] * above + [[""] * left + list(r) for r in [("Word", "Mean score"), *words]]
    with tempfile.TemporaryDirectory() as folder:
        write_table(Path(folder, name), rows, delimiter=delimiter)
        found = read_table(Path(folder), LAYOUT, Faults())
    assert [(row["word"], row["mean_score"]) for row in found] == words
    assert found[-1].origin.endswith(f"{name}, row {len(rows)}")


def test_all_faulty_rows_are_numbered_as_in_a_spreadsheet():
    text = 'sep=,\nTitle\nword,mean_score\n"two\nlines",1\n\na,79,5\n"b" c,1\nd,1\n"e,1\nf,2\n'
    write_files({"ratings.csv": text})
    assert_faults(read, ("row 5", "'5'", "no heading"), ("row 6", "quotation"), ("row 8", "quot"))


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        ({"ratings.csv": CLEAN.encode("cp1252")}, ("ratings.csv, line 2", "CSV UTF-8")),
        ({"ratings.csv": CLEAN.encode("utf-16")}, ("CSV UTF-8",)),
        ({"ratings.csv": "word,mean_score".encode("utf-16-le")}, ("CSV UTF-8",)),
        ({"ratings.csv": ""}, ("header with the columns word, mean_score",)),
        ({"ratings.csv": "word,mean_score\n"}, ("no row",)),
        ({"ratings.csv": "word\na"}, ("row 1", "no column 'mean_score'")),
        ({"ratings.csv": "word,Word,mean_score\na,b,1"}, ("two columns",)),
        ({"ratings.csv": "word,mean_score,recoding\na,1,x"}, ("'recoding'", "Name it recording")),
        ({"ratings.csv": "word,mean_score,Recording no\na,1,x"}, ("Name it recording",)),
        ({"ratngs.csv": CLEAN}, ("ratngs.csv", "Save it as ratings.csv")),
        ({"ratings (1).csv": CLEAN}, ("Save it as",)),
        ({"ratings.xls": CLEAN}, ("Save it as",)),
        ({"ratings.xlsx": CLEAN}, ("no xlsx file",)),
        ({"ratings.csv": CLEAN, "ratings.tsv": CLEAN + "tea,3"}, ("differ",)),
        ({"ratings.csv": CLEAN + "a" * 10_001 + ",1"}, ("row 4", "10,000 characters")),
        ({"ratings.csv": CLEAN + "\n" * limits.ROWS}, ("1,048,576 rows",)),
        ({"ratings.csv": CLEAN + "," * limits.COLUMNS}, ("16,384 columns",)),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause(files, fault):
    write_files(files)
    assert_faults(read, fault)


def test_other_files_and_an_equal_copy_do_no_harm():
    write_files({"~$ratings.xlsx": "lock", "._ratings.csv": b"\0", "ages.xlsx": "x"})
    assert read() is None
    write_files({"ratings.csv": "word,mean_score,#recoding\ncafé,1,x\nice cream,2,y"})
    workbook(["café", 1.0], ["ice cream", 2]).save("data/Ratings.xlsx")
    assert read() == ROWS


def test_a_workbook_is_read_as_it_looks():
    book = workbook([True, 0.79], ["x", 33], [None, 0.07], ["=1+1", "=2+3"], ["y", 1])
    sheet = book.active
    sheet["B2"].number_format = sheet["B4"].number_format = "0%"
    sheet["B3"].number_format = '0"%"'
    sheet["A5"].data_type = "s"
    sheet.merge_cells("A3:A4")
    book.create_sheet("Notes", 0).append(["Ask about the word list"])
    book.save("data/ratings.xlsx")
    assert_faults(read, ("row 5", "'mean_score'", "no saved result"))
    book.remove(book["Notes"])
    book.save("data/ratings.xlsx")
    rewrite_sheet(b"<f>2+3</f><v />", b"<f>2+3</f><v>5</v>")
    rewrite_sheet(b'ref="A1:B6"', b'ref="A1:A2"')
    assert [tuple(row.values()) for row in read()] == [
        ("TRUE", "79%"),
        ("x", "33"),
        ("x", "7%"),
        ("=1+1", "5"),
        ("y", "1"),
    ]


def test_unclear_workbooks_are_refused():
    book = workbook(["#NAME?", 1])
    book.save("data/ratings.xlsx")
    assert_faults(read, ("row 2", "#NAME?"))
    second = book.copy_worksheet(book.active)
    book.save("data/ratings.xlsx")
    assert_faults(read, ("Sheet, Sheet Copy",))
    second.title, second["A2"] = "Ratings", "tea"
    book.save("data/ratings.xlsx")
    assert read() == [{"word": "tea", "mean_score": "1"}]
    Path("data/ratings.xlsx").rename("data/stimuli.xlsx")
    assert_faults(read, ("stimuli.xlsx", "sheet 'ratings' is not read"))


def test_huge_files_are_refused_unread():
    workbook(["a", 1]).save("data/ratings.xlsx")
    rewrite_sheet(b'<row r="2"', b'<row r="2000000000"')
    assert_faults(read, ("1,048,576 rows",))
    archive = zipfile.ZipFile("data/ratings.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open("xl/sharedStrings.xml", "w") as member:
        for _ in range(limits.UNPACKED_BYTES // 10**6 + 1):
            member.write(bytes(10**6))
    assert_faults(read, ("250,000,000 unpacked bytes",))
    with Path("data/ratings.xlsx").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    assert_faults(read, ("100,000,000 bytes",))


def test_percentages():
    typed = ["79", "79%", "79,5", "79.5 %", "0,5%", "0", "1", "100"]
    write_table("data/ratings.csv", [LAYOUT.required, *(("a", text) for text in typed)])
    assert read_percentages() == [79, 79, 79.5, 79.5, 0.5, 0, 1, 100]
    typed = ["0.79", "1", "nan", "101", "-3", "", "50%"]
    write_table("data/ratings.csv", [LAYOUT.required, *(("a", text) for text in typed)])
    assert_faults(
        read_percentages,
        ("row 2", "79% or 0.79%"),
        ("row 3", "100% or 1%"),
        *((f"row {number}", "not a percentage") for number in (4, 5, 6, 7)),
    )


def test_whole_numbers():
    typed = ["3", "3.0", "3,00", "3E+00", "\uff13\uff0e\uff10", "3.5", "3.000", "-1", "three"]
    assert list(map(whole_number, typed)) == [3, 3, 3, 3, 3, None, None, None, None]
