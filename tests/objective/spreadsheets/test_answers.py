import pytest

from common.diagnostics import Diagnostics
from tests.factories.spreadsheets import (
    read_question_sheet,
)

HEADER = "Question,A,B,C,D,Answer\n"


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("abc,bca,cab,cba,cab", ["C"]),
        ("a-b,a+b,a*b,a/b,a*b", ["C"]),
        ("Rome,Paris,Oslo,Bern,paris", ["B"]),
        ("Rome,Paris,Oslo,Bern,B. Paris", ["B"]),
        ("512,1024,2048,0,1024", ["B"]),
        ("C,Java,Go,Rust,C", ["C"]),
        ("C++,Java,Go,Rust,C++", ["A"]),
        ("b++,a++,++a,++b,b++", ["A"]),
        ("&b,*b,b,b&,&b", ["A"]),
        ("a||b,a&&b,!a,!b,a&&b", ["B"]),
        ("w,x,y,z,A+C", ["A", "C"]),
        ("2,3,4,5,Option A", ["A"]),
        ("w,x,y,z,acd", ["A", "C", "D"]),
        ('w,x,y,z,"C, A"', ["C", "A"]),
    ],
)
def test_read_questions_resolves_answer_by_letters_or_text(row, expected):
    (question,) = read_question_sheet(f"{HEADER}?,{row}".encode())
    assert question.answer == expected
    assert question.type == ("multiple" if len(expected) > 1 else "single")


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("abc,bca,cab,cba,abc", "ambiguous"),
        ("c,a,b,d,a", "ambiguous"),
        ("2,3,4,5,2", "ambiguous"),
        ("x,x,y,z,x", "ambiguous"),
        ("a + b,a - b,a * b,a / b,a+b", "ambiguous"),
        ("Java,Go,Rust,Lua,C++", "neither option letters"),
        ("w,x,y,z,bad", "neither option letters"),
    ],
)
def test_read_questions_rejects_ambiguous_answer(row, expected):
    diagnostics = Diagnostics()
    assert read_question_sheet(f"{HEADER}?,{row}".encode(), diagnostics) == []
    assert expected in str(diagnostics.errors[0])
