import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth import authenticate
from knox.models import AuthToken

from accounts.models import User
from common.spreadsheets import uploads
from courses.services.courses import create_course
from tests.factories.spreadsheets import build_workbook, confirm_import, post_preview_options
from tests.factories.uploads import build_upload
from tests.support.pages import build_url
from tests.support.rosters import preview_roster, upload_roster

ROSTER = "Student number,Name\n00123,Zoë Adams\n00124,李雷\n"


def preview_file(client, course, content):
    return client.post(
        build_url("roster-import", course), {"file": build_upload(content, "roster")}
    )


def get_previewed_students(response):
    enrollments = (step.enrollment for step in response.context["steps"])
    return [(enrollment.student_number, enrollment.name) for enrollment in enrollments]


@pytest.mark.parametrize(
    ("roster", "expected_error"),
    [
        ("Name\nZoë", "No column was recognized"),
        ("ID,Name\n,Zoë", "Row 2: Zoë has neither"),
        ("ID\n2.02401E+11", "Row 2: The spreadsheet rounded"),
        ("ID\n7\n7", "Row 3: Row 2 has the same username, 7"),
        ("ID\na b", "is not a valid username"),
        ("Username\nADMIN", "is reserved"),
        ("Username\nsetter", "is a staff member of this course"),
        ("ID\n" + "\n".join(map(str, range(10_001))), "at most 10,000"),
    ],
    ids=range(8),
)
def test_preview_shows_error_for_invalid_roster(teacher_client, course, roster, expected_error):
    assert expected_error in preview_roster(teacher_client, course, roster).text


def test_preview_lists_duplicates_together_with_parse_errors(teacher_client, course):
    response = preview_roster(teacher_client, course, "Student number,Name\n1,Ann\n,Bob\n1,Cy\n")
    errors = " ".join(map(str, response.context["preview"].listed_errors))
    assert "Bob has neither" in errors
    assert "Row 2 has" in errors


def test_preview_counts_new_accounts_without_saving(teacher_client, course):
    assert "New account: <b>2" in preview_roster(teacher_client, course, ROSTER).text
    assert course.students.count() == 2


def test_preview_rejects_numbers_that_lost_leading_zeros(teacher_client, course):
    upload_roster(teacher_client, course, ROSTER)
    assert "leading zeros" in preview_roster(teacher_client, course, ROSTER.replace("00", "")).text


def test_preview_uses_visible_sheets_and_lists_others(teacher_client, course):
    header = ["学号", "姓名"]
    sheets = {
        "Notes": [["Read me"]],
        "One": [header, ["001", "张三"]],
        "Two": [header, ["002", "李四"], ["001", "张三"]],
        "Old": [header, ["003", "王五"]],
    }
    response = preview_file(teacher_client, course, build_workbook(sheets, hidden=["Old"]))
    assert get_previewed_students(response) == [("001", "张三"), ("002", "李四")]
    for text in ("No: it is hidden", "No: required columns", "Same as Sheet “One”, row 2"):
        assert text in response.text
    options = {"sheet-1-use": "no", "sheet-2-skip": "3", "sheet-3-use": "yes"}
    response = post_preview_options(teacher_client, response, options)
    assert get_previewed_students(response) == [("002", "李四"), ("003", "王五")]


def test_preview_reports_guessed_encoding_and_accepts_another(teacher_client, course):
    response = preview_file(teacher_client, course, "Student ID,Name\n01,Иван\n".encode("cp1251"))
    assert "which is a guess" in response.text
    response = post_preview_options(teacher_client, response, {"encoding": "utf-8"})
    assert "The file is not valid UTF-8" in response.text
    response = post_preview_options(teacher_client, response, {"encoding": "cp1251"})
    confirm_import(teacher_client, response, {"encoding": "cp1251"})
    assert course.students.get(student_number="01").name == "Иван"


def test_preview_maps_columns_of_file_without_header(teacher_client, course):
    response = preview_roster(teacher_client, course, "Zoe,00123\nBob,00124")
    options = {"sheet-0-column-0": "name", "sheet-0-column-1": "student_number"}
    response = post_preview_options(teacher_client, response, options)
    assert get_previewed_students(response) == [("00123", "Zoe"), ("00124", "Bob")]


def test_import_creates_accounts_and_participations(teacher_client, course, make_homework):
    homework = make_homework()
    enrollment, password = upload_roster(teacher_client, course, ROSTER).context["credentials"][0]
    assert authenticate(username="00123", password=password) == enrollment.user
    assert homework.participations.count() == 4


def test_import_updates_enrolled_students_without_new_passwords(teacher_client, course):
    upload_roster(teacher_client, course, ROSTER)
    response = upload_roster(teacher_client, course, ROSTER.replace("Adams", "Baker"))
    assert response.status_code == 302
    assert str(course.students.get(student_number="00123")) == "Zoë Baker"


def test_import_uses_fast_hashes_that_first_login_upgrades(teacher_client, course, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    roster = "ID\n" + "\n".join(f"{number:04}" for number in range(1000))
    credentials = upload_roster(teacher_client, course, roster).context["credentials"]
    assert len({credential.password for credential in credentials}) == 1000
    assert User.objects.get(username="0000").password.startswith("pbkdf2_sha256$1000$")
    user = authenticate(username="0000", password=credentials[0].password)
    assert int(user.password.split("$")[1]) >= 1_000_000


def test_import_requires_prefix_when_number_belongs_to_other_person(
    teacher_client, course, other_setter, make_client
):
    upload_roster(teacher_client, course, ROSTER)
    other_client, other_course = make_client(other_setter), create_course("B", teacher=other_setter)
    roster = "ID,Name\n00123,Sam Cole"
    assert "with a different name" in preview_roster(other_client, other_course, roster).text
    assert upload_roster(other_client, other_course, roster, "b-").context["credentials"]
    assert other_course.students.get().user.username == "b-00123"


def test_import_shows_preview_again_when_options_changed(teacher_client, course):
    response = preview_roster(teacher_client, course, "Student ID,Code\n01,x1")
    response = confirm_import(teacher_client, response, {"sheet-0-column-1": "student_number"})
    assert get_previewed_students(response) == [("x1", "")]
    assert not User.objects.filter(username__in=["01", "x1"]).exists()


def test_import_rejects_upload_that_was_already_imported(teacher_client, course):
    response = preview_roster(teacher_client, course, "Student ID\n01")
    confirm_import(teacher_client, response, {})
    assert "already imported" in confirm_import(teacher_client, response, {}).text


def test_read_upload_returns_none_for_other_scope_or_after_cleanup(monkeypatch):
    token = uploads.store_upload(build_upload(b"data", "roster"), "owner")
    assert uploads.read_upload(token, "owner") == b"data"
    assert uploads.read_upload(token, "other") is None
    with monkeypatch.context() as patch:
        patch.setattr(uploads, "MAX_AGE_S", -1)
        uploads.delete_expired_uploads()
    assert uploads.read_upload(token, "owner") is None


def test_reset_passwords_signs_student_out_and_logs_change(
    teacher_client, course, student_client, student
):
    AuthToken.objects.create(student)
    form = {"enrollment": course.enrollments.get(user=student).pk}
    response = teacher_client.post(build_url("course-password-reset", course), form)
    [credential] = response.context["credentials"]
    assert authenticate(username="student", password=credential.password) == student
    assert student_client.get("/classes/").status_code == 302
    assert not AuthToken.objects.exists()
    assert LogEntry.objects.latest("pk").change_message == "Reset the password of student."
