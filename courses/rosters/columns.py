"""Maps a roster's columns to student fields, by their headings and values."""

import re
import unicodedata
from collections.abc import Sequence

from common.i18n import gettext, gettext_noop
from common.spreadsheets.headings import normalize_heading
from common.spreadsheets.tables import Column, TableSchema

# Each field's headings, from the most specific group to the least. A column is used only if no
# other column matches an earlier group.
HEADING_GROUPS = {
    "student_number": [
        "studentnumber studentno studentnr studentid studentidnumber studentidno studentcode stuid "
        "idnumber idno sid sisuserid sisid orgdefinedid universityid "
        "matriculationnumber matriculationno matricno matricnumber matrikelnummer matrikelnr "
        "regno regnumber registrationno registrationnumber enrollmentno enrollmentnumber "
        "enrolmentno enrolmentnumber 学号 學號 学生学号 學生學號 学工号 学号工号 学生编号 "
        "mssv msv mshs mshv mãsv mãhs mãhv mãsốsv mãsinhviên mãsốsinhviên mãhọcsinh mãsốhọcsinh "
        "mãhọcviên mãsốhọcviên",
        "rollno rollnumber admissionno admissionnumber 学籍号 學籍號 mãsố",
        "candidatenumber candidateno 考号 考生号 准考证号 sốbáodanh sbd",
        "id",
        "number no 编号",
    ],
    "username": [
        "username sisloginid loginid login loginname 用户名 用戶名 使用者名稱 登录名 tênđăngnhập",
        "netid user userid account 账号 帐号 帳號 tàikhoản",
    ],
    "name": [
        "name fullname studentname studentsname nameofstudent nameofthestudent 姓名 "
        "学生姓名 學生姓名 "
        "họvàtên họtên họtênsinhviên họvàtênsinhviên họtênsv họvàtênsv họvàtênhọcsinh "
        "họtênhọcsinh tênsinhviên",
        "student names displayname 中文姓名 学生",
    ],
    "first_name": ["firstname givenname givennames forename vorname prénom 名 名字 tên"],
    "last_name": ["lastname familyname surname nachname 姓 姓氏"],
    "family_name": ["họ họđệm họlót họvà họvàtênđệm họtênđệm họvàđệm họvàtênlót họvàchữlót"],
    "email": ["email emailaddress 邮箱 电子邮箱 电子邮件地址 電子郵件 thưđiệntử địachỉthưđiệntử"],
}
IDENTIFIER_FIELDS = {"student_number", "username", "email"}
GENERIC_NUMBER_HEADINGS = ("id", "number", "no", "编号")


def _normalize_heading(heading: str) -> str:
    """Normalize `heading`, and remove its diacritics, which Vietnamese exports often omit."""
    decomposed = unicodedata.normalize("NFD", normalize_heading(heading).replace("đ", "d"))
    return "".join(char for char in decomposed if not unicodedata.combining(char))


MATCHES_BY_HEADING = {
    _normalize_heading(heading): (rank, field)
    for field, groups in HEADING_GROUPS.items()
    for rank, group in enumerate(groups)
    for heading in group.split()
}


def _match_heading(heading: str) -> tuple[int, str]:
    """Return a rank (0 is best) and a field. A bilingual heading matches by either language."""
    parts = re.split(r"[/\n]|(?<=[\u4e00-\u9fff])\s*(?=[A-Za-z]{2})", heading[:100])
    # In "Class/Name" or "课程ID", one recognized part does not identify the column.
    candidates = [heading, *(part for part in parts if len(parts) == 2)]
    for index, candidate in enumerate(map(_normalize_heading, candidates)):
        if candidate in MATCHES_BY_HEADING and not (index and candidate in GENERIC_NUMBER_HEADINGS):
            rank, field = MATCHES_BY_HEADING[candidate]
            return rank + 10 * bool(index), field
    return 0, ""


def is_row_counter(column: Column) -> bool:
    """Whether a column with a generic heading, such as "No.", counts the rows."""
    numbers = [re.sub(r"\.0*$", "", value) for value in column.sample_values]
    numbers = [number for number in numbers if number.isdecimal()]
    heading = _normalize_heading(column.heading)
    # "No." can also be padded, as in 01, or continue from an earlier page.
    first_number_pattern = r"\d{1,2}" if heading == "no" else "1"
    return (
        heading in GENERIC_NUMBER_HEADINGS
        and 2 * len(numbers) >= max(1, len(column.sample_values))
        and bool(re.fullmatch(first_number_pattern, numbers[0]))
        and all(len(number) < 5 for number in numbers)
    )


def match_columns(columns: Sequence[Column]) -> list[str]:
    """Return the field of each column, or "" for a column that is not imported."""
    matches = [_match_heading(column.heading) for column in columns]
    # Canvas's "ID" is its own database key.
    is_canvas = any(_normalize_heading(column.heading).startswith("sis") for column in columns)
    has_identifiers = any(
        column.sample_values and matches[column.index][1] in IDENTIFIER_FIELDS for column in columns
    )
    for column in columns:
        is_internal = is_canvas and _normalize_heading(column.heading) == "id"
        is_empty = has_identifiers and not column.sample_values
        if is_internal or is_empty or _is_redundant_counter(column, columns):
            matches[column.index] = (0, "")
    fields = [
        field if (rank, field) == min(other for other in matches if other[1] == field) else ""
        for rank, field in matches
    ]
    _match_name_parts(fields, columns)
    email_field = "" if {"student_number", "username"} & set(fields) else "username"
    return [email_field if field == "email" else field for field in fields]


def _is_redundant_counter(column: Column, columns: Sequence[Column]) -> bool:
    """Return whether `column` counts the rows while another column may hold identifiers."""
    return is_row_counter(column) and any(
        _match_heading(other.heading)[1] in ("student_number", "username")
        or _has_identifiers(other)
        for other in columns
        if other is not column and other.sample_values
    )


def _has_identifiers(column: Column) -> bool:
    values = column.sample_values
    return 2 * len({value for value in values if re.search(r"\d{3}", value)}) > len(values)


def _match_name_parts(fields: list[str], columns: Sequence[Column]) -> None:
    """Update `fields` where a column that matched "name" holds only a part of the name."""
    if fields.count("name") != 1:
        return
    index, parts = fields.index("name"), {"first_name", "last_name", "family_name"} & set(fields)
    is_generic = _normalize_heading(columns[index].heading) == "name"
    if is_generic and len(parts) == 1:  # "Name, Vorname" or "Surname, Name"
        fields[index] = "last_name" if parts == {"first_name"} else "first_name"
    elif parts == {"first_name"} and _lacks_given_names(
        columns[index], columns[fields.index("first_name")]
    ):
        fields[index] = "family_name"
    elif parts:
        fields[:] = ["" if field in parts else field for field in fields]
    elif index + 1 < len(columns) and _is_name_continuation(columns[index], columns[index + 1]):
        fields[index : index + 2] = ["family_name", "first_name"]


def _lacks_given_names(name_column: Column, given_name_column: Column) -> bool:
    """Return whether `name_column` holds only family names.

    Vietnamese rosters often label the family name "Họ và tên", before a column "Tên".
    """
    pairs = list(zip(name_column.sample_values, given_name_column.sample_values, strict=False))
    complete_count = sum(name.casefold().endswith(given.casefold()) for name, given in pairs)
    is_vietnamese = _normalize_heading(given_name_column.heading) == "ten"
    return is_vietnamese and 2 * complete_count < len(pairs)


def _is_name_continuation(name_column: Column, next_column: Column) -> bool:
    """Whether the heading is merged over both columns, which leaves the second one's empty."""
    words = [value for value in next_column.sample_values if not re.search(r"[\d@]", value)]
    return not next_column.heading and 2 * len(words) > len(name_column.sample_values)


def get_field_labels() -> dict[str, str]:
    return {
        "student_number": gettext("Student number"),
        "username": gettext("Username"),
        "name": gettext("Full name"),
        "first_name": gettext("First name"),
        "last_name": gettext("Last name"),
        "family_name": gettext("Family name (written first)"),
    }


ROSTER_SCHEMA = TableSchema(
    get_labels=get_field_labels,
    match_heading=lambda heading: _match_heading(heading)[1],
    match_columns=match_columns,
    is_complete=lambda fields: bool(IDENTIFIER_FIELDS & fields),
    incomplete_message=gettext_noop(
        "No column was recognized as “Student number” or “Username”. "
        "Select the column that identifies the students."
    ),
)
