import csv
import datetime
import io

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from common.diagnostics import Diagnostics
from common.spreadsheets.readers import MAX_SPREADSHEET_MB, MAX_UNPACKED_MB
from tests.factories.packages import make_zip
from tests.factories.spreadsheets import (
    read_question_sheet,
    read_questions_and_errors,
)

HEADER = ["Type", "Question", "A", "B", "C", "Answer", "Weight"]
ROWS = [
    HEADER,
    ["single", "Which, of these; 是偶数?", "1", "2", "3", "B", "1"],
    ["multiple", "Two\nlines", "x", "y", "z", "A,C", "2.5"],
    ["judge", "True?", "", "", "", "true", ""],
]


def build_csv(rows, encoding="utf-8", **dialect):
    output = io.StringIO()
    csv.writer(output, **dialect).writerows(rows)
    return output.getvalue().encode(encoding)


def build_xlsx(rows, number_formats=None):
    workbook, output = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        workbook.active.append(row)
    for cell, number_format in (number_formats or {}).items():
        workbook.active[cell].number_format = number_format
    workbook.create_sheet("Read me", 0).append(["Questions are on the next sheet"])
    workbook.save(output)
    return output.getvalue()


def replace_cell(row_index, heading, value):
    rows = [list(row) for row in ROWS]
    rows[row_index][HEADER.index(heading)] = value
    return rows


def test_read_questions_parses_each_type():
    questions, errors = read_questions_and_errors(build_csv(ROWS))
    assert not errors
    assert [(spec.type, spec.prompt, spec.answer, spec.weight) for spec in questions] == [
        ("single", "Which, of these; 是偶数?", ["B"], 1),
        ("multiple", "Two\nlines", ["A", "C"], 2.5),
        ("judge", "True?", ["true"], 1),
    ]


EQUIVALENT_FILES = {
    "bom": build_csv(ROWS, "utf-8-sig"),
    "utf-16 with tabs": build_csv(ROWS, "utf-16", delimiter="\t"),
    "gb18030": build_csv(ROWS, "gb18030"),
    "semicolons": build_csv(replace_cell(2, "Weight", "2,5"), delimiter=";"),
    "sep line": b"sep=;\r\n" + build_csv(ROWS, delimiter=";"),
    "title": build_csv([["Week 3, quiz"], [], *ROWS], delimiter=";"),
    "empty rows": build_csv([HEADER, [], ROWS[1], [""] * 7, *ROWS[2:], [" "]]),
    "headings": build_csv(
        [["TYPE ", "题目", "Option a", "b", "Choice 3", "Key", "Points"], *ROWS[1:]]
    ),
    "no types": build_csv([row[1:] for row in ROWS]),
    **{
        text: build_csv(replace_cell(2, "Answer", text))
        for text in ("AC", "a, c", "A;C", "A、C", "a and c")
    },
    **{text: build_csv(replace_cell(3, "Answer", text)) for text in ("TRUE", "T", "对", "WAHR")},
    "workbook": build_xlsx([["Title"], [], *ROWS]),
    "typed cells": build_xlsx(
        [HEADER, [*ROWS[1][:2], 1, 2.0, 3, "b", 1], ROWS[2], [*ROWS[3][:5], True]]
    ),
}


@pytest.mark.parametrize("name", EQUIVALENT_FILES)
def test_read_questions_accepts_format_variant(name):
    expected = read_questions_and_errors(build_csv(ROWS))
    assert read_questions_and_errors(EQUIVALENT_FILES[name]) == expected


def test_read_questions_formats_numbers_as_displayed():
    rows = [HEADER, ["single", "?", 0.5, 1.5, 0.1, "A"]]
    (question,) = read_question_sheet(build_xlsx(rows, {"C2": "0%", "D2": "0.00"}))
    assert [option.text for option in question.options] == ["50%", "1.50", "0.1"]


@pytest.mark.parametrize("texts", [["'+'", "'-'", "'*'", "'='"], ["  42", "42  ", "42", "0042"]])
def test_read_questions_keeps_option_text(texts):
    cells = ",".join(f'"{text}"' for text in texts)
    (question,) = read_question_sheet(f"Question,A,B,C,D,Answer\n?,{cells},A".encode())
    assert [option.text for option in question.options] == texts


def test_read_questions_ignores_total_row():
    assert len(read_question_sheet(b"Question,Answer,Points\nTotal,true,2\nTotal,,2")) == 1


@pytest.mark.parametrize("heading", ["Type", "Question type", "Kind"])
def test_read_questions_reads_type_column(heading):
    (question,) = read_question_sheet(f"Question,{heading},A,B,Answer\n?,multiple,x,y,B".encode())
    assert question.type == "multiple"


def test_read_questions_combines_two_header_rows():
    (question,) = read_question_sheet(b"Question,Options,,Answer\n,A,B,\n?,x,y,B")
    assert [option.text for option in question.options] == ["x", "y"]


@pytest.mark.parametrize("headings", ["Answer 1,Answer 2", "Answer A,Answer B"])
def test_read_questions_reads_numbered_answer_columns_as_options(headings):
    (question,) = read_question_sheet(f"Question,{headings},Answers\n?,0,1,B".encode())
    assert ([option.text for option in question.options], question.answer) == (["0", "1"], ["B"])


def test_read_questions_warns_about_cells_past_last_heading():
    diagnostics = Diagnostics()
    read_question_sheet(b"Notes,Question,A,B,C,Answer\nhard,?,x,y,z,A,C", diagnostics)
    assert diagnostics.warnings == ("Row 2 has text past the last heading, which was ignored.",)


def test_read_questions_reports_row_and_column_of_errors():
    rows = [["Title"], HEADER, [], ["essay", "?", "", "", "", "A"], ROWS[1]]
    rows += [["single", "?", "x", "y", "", "C"], ["judge", "", "", "", "", "true"]]
    rows += [[*ROWS[1][:6], "1,000"], ["single", "?", datetime.date(2027, 1, 2), "y", "", "A"]]
    _, errors = read_questions_and_errors(build_xlsx(rows))
    locations = [": ".join(error.split(": ")[:2]) for error in errors]
    assert locations == [
        "Row 4: Type",
        "Row 6: Answer",
        "Row 7: Question",
        "Row 8: Weight",
        "Row 9: A",
    ]


@pytest.mark.parametrize(
    ("content", "expected_error"),
    [
        (build_csv(ROWS[1:]), "headings"),
        (build_csv([HEADER]), "no questions"),
        (build_csv([HEADER, *[ROWS[3]] * 2001]), "at most 2,000"),
        (build_csv([[*HEADER, "Prompt"], ROWS[1]]), "both match “Question”"),
        (b"\xd0\xcf\x11\xe0 old", "old .xls"),
        (build_xlsx(ROWS)[:-40], "not a readable"),
        (make_zip({"a.txt": "a"}), "not a readable"),
        (b"a" * (MAX_SPREADSHEET_MB * 2**20 + 1), "at most 10 MB"),
        (make_zip({"a.xml": bytes(MAX_UNPACKED_MB * 2**20 + 1)}), "MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_read_questions_reports_unusable_file(content, expected_error):
    _, errors = read_questions_and_errors(content)
    assert expected_error in errors[0]


@settings(max_examples=60)
@given(st.sampled_from([build_csv(ROWS), build_xlsx(ROWS)]), st.integers(0), st.binary(max_size=4))
def test_read_questions_returns_questions_or_errors_for_corrupted_file(content, offset, noise):
    offset %= len(content)
    questions, errors = read_questions_and_errors(content[:offset] + noise + content[offset + 2 :])
    assert questions or errors
