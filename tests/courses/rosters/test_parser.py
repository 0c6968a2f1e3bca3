import io

import openpyxl
import pytest

from common.diagnostics import Diagnostics
from common.spreadsheets.layouts import load_table
from courses.rosters.columns import ROSTER_SCHEMA
from courses.rosters.parser import parse_roster

TWO_STUDENTS = [("00123", "", "Zoë Adams"), ("00124", "", "李雷")]
VIETNAMESE_STUDENT = ("B21001", "", "Nguyễn Văn An")
LMS_STUDENT = ("00123", "zadams", "Zoe Adams")
EXPORTS = {
    "canvas": (
        "Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (101)\n,,,,,Manual Posting\n"
        '"    Points Possible",,,,,10\n"Adams, Zoe",48213,00123,zadams,CS1,9\n'
        '"Student, Test",48999,,5f1c9e,CS1,\n',
        ("00123", "zadams", "Adams, Zoe"),
    ),
    "canvas without SIS IDs": (
        "Student,ID,SIS User ID,SIS Login ID\nZoe Adams,48213,,zadams",
        ("", "zadams", "Zoe Adams"),
    ),
    "blackboard": (
        '"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Total [Total Pts: 10] |77"\n'
        '"Adams"\t"Zoe"\t"zadams"\t"00123"\t""\n"Lee"\t"Al"\t"al_previewuser"\t""\t""'.encode(
            "utf-16"
        ),
        LMS_STUDENT,
    ),
    "brightspace": (
        "OrgDefinedId,Username,Last Name,First Name\n#00123,#zadams,Adams,Zoe",
        LMS_STUDENT,
    ),
    "moodle": (
        '"First name","Last name","ID number","Email address"\nZoe,Adams,00123,z@example.org',
        ("00123", "", "Zoe Adams"),
    ),
    "moodle without ID numbers": (
        "First name,Last name,ID number,Email address\nZoe,Adams,,z@example.org",
        ("", "z@example.org", "Zoe Adams"),
    ),
    "row counter": ("No.,Reg. No,Name\n1,21AB001,Zoe Adams", ("21AB001", "", "Zoe Adams")),
    "placeholders": ("Student ID,Username\n-,-\n2.024001E+06,N/A", ("2024001", "", "")),
    "german": ("Name;Vorname;Matrikelnummer\nAdams;Zoe;00123", ("00123", "", "Zoe Adams")),
    "chinese": (
        "2026级名单\n序号,考号,学号,姓名,性别\n1,9001,2024000,黄鑫,男\n,,合计,1人\n".encode("gbk"),
        ("2024000", "", "黄鑫"),
    ),
    "bilingual": ("学号 Student ID,姓名/Name,课程ID\n007,黄鑫,5", ("007", "", "黄鑫")),
    "abbreviated": ("STT,Mã SV,Họ tên\n1,B21001,Nguyễn Văn An", VIETNAMESE_STUDENT),
    "no diacritics": ("STT,Ma SV,Ho dem,Ten\n1,B21001,Nguyễn Văn,An", VIETNAMESE_STUDENT),
    "given name apart": ("STT,MSSV,Họ và tên,Tên\n1,B21001,Nguyễn Văn,An", VIETNAMESE_STUDENT),
    "given name repeated": (
        "STT,MSSV,Họ và tên,Tên\n1,B21001,Nguyễn Văn An,An",
        VIETNAMESE_STUDENT,
    ),
    "merged heading": ("STT,MSSV,Họ và tên,,Lớp\n1,B21001,Nguyễn Văn,An,D21", VIETNAMESE_STUDENT),
    "two header rows and a footer": (
        "DANH SÁCH LỚP\nSTT,MSSV,Họ và tên,,Lớp\n,,Họ đệm,Tên,\n1,B21001,Nguyễn Văn,An,D21\n"
        "Tổng số: 1 sinh viên\n\n,Người lập biểu,Trưởng khoa\n,,Lê Văn Bình",
        VIETNAMESE_STUDENT,
    ),
}


def parse_file(content):
    """Return the error messages, or else the field values of each row."""
    diagnostics = Diagnostics()
    content = content if isinstance(content, bytes) else content.encode()
    rows = parse_roster(load_table(content, ROSTER_SCHEMA, diagnostics), diagnostics)
    return [str(error) for error in diagnostics.errors] or [row.field_values for row in rows]


@pytest.mark.parametrize(
    "content",
    [
        "Student number,Name\n00123,Zoë Adams\n00124,李雷\n".encode("utf-16"),
        "Autumn term\n\nNo.;STUDENT ID;Full name;Email\r\n"
        "1; 00123 ;Zoë  Adams;\r\n;;;\r\n2;00124;李雷;\r\n",
        "Last name\tFirst name\t学号\nAdams\tZoë\t'00123\n李\t雷\t００１２４\n",  # noqa: RUF001
        'ID,Name\n="00123",Zoë Adams\nID,Name\n00124,李雷',
    ],
)
def test_parse_roster_returns_same_rows_for_any_file_format(content):
    assert parse_file(content) == TWO_STUDENTS


@pytest.mark.parametrize(
    "content", ["STT,MSSV,Họ và tên\n1,007,Lê Văn An", "Mã sinh viên,Họ đệm,Tên\n007,Lê Văn,An"]
)
def test_parse_roster_puts_vietnamese_family_name_first(content):
    assert parse_file(content) == [("007", "", "Lê Văn An")]


def test_parse_roster_keeps_leading_zeros_of_cell_format():
    workbook, stream = openpyxl.Workbook(), io.BytesIO()
    for row in [("Student number", "Name"), (123, "Zoë Adams"), ("00124", "李雷")]:
        workbook.active.append(row)
    workbook.active["A2"].number_format = "00000"
    workbook.save(stream)
    assert parse_file(stream.getvalue()) == TWO_STUDENTS


@pytest.mark.parametrize("export_name", EXPORTS)
def test_parse_roster_maps_columns_of_common_exports(export_name):
    content, expected_values = EXPORTS[export_name]
    assert parse_file(content) == [expected_values]


@pytest.mark.parametrize(
    ("content", "expected_error"),
    [
        ("No.,Kennung,Name\n1,21001,Zoe\n2,21002,Bob", "No column was recognized"),
        ("No,Name,Code\n01,Zoe,21AB001\n02,Bob,21AB002", "No column was recognized"),
        ("No.,Name,UIN\n31,Zoe,213001\n32,Bob,213002", "No column was recognized"),
        ("学号,姓名,学号,姓名\n01,甲,02,乙", "Columns A (学号) and C (学号) both match"),
        ('Student ID,Name\n01,"Zoe\n02,Bob\n', "Row 2 cannot be read"),
        ("Student ID,Username\n#N/A,zoe", "spreadsheet error #N/A"),
        ("<html><table><tr><td>学号</td></tr></table>", "HTML"),
    ],
)
def test_parse_roster_rejects_ambiguous_file(content, expected_error):
    assert expected_error in parse_file(content)[0]
