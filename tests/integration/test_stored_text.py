"""Stored text is English whatever its author's language, and is translated when it is shown."""

import polib
import pytest
from django.utils import translation

from common.diagnostics import Diagnostics
from common.templatetags.stored_text import translate_stored_text
from problems.messages import catalog
from tests.factories.papers import (
    CORRECT_ANSWERS,
    get_paper_admin_url,
    get_question_ids,
    submit_answers,
)
from tests.factories.spreadsheets import read_question_sheet
from tests.objective.conftest import make_paper, paper

__all__ = ["make_paper", "paper"]  # fixtures

TRANSLATIONS = {
    "It crashed.": "Nó bị lỗi.",
    catalog.OUTPUT_FILE_EMPTY.template: "%(name)s không được ghi gì.",
    catalog.OVERRIDE_SET.template: "Câu %(number)s, %(student)s được %(percent)s%%: %(comment)s",
    "Changed question %(number)s: %(differences)s.": "Đã sửa câu %(number)s: %(differences)s.",
    "void": "hủy",
    "%(key)s (void)": "%(key)s (hủy)",
}
PLAIN_MESSAGE = catalog.OUTPUT_FILE_EMPTY.template % {"name": "old.out"}


@pytest.fixture(autouse=True)
def _small_catalog(settings, tmp_path):
    entries = polib.POFile()
    entries.metadata = {"Content-Type": "text/plain; charset=UTF-8"}
    entries.extend(polib.POEntry(msgid=msgid, msgstr=text) for msgid, text in TRANSLATIONS.items())
    entries.append(polib.POEntry(msgctxt="answer", msgid="true", msgstr="đúng"))
    (directory := tmp_path / "vi" / "LC_MESSAGES").mkdir(parents=True)
    entries.save_as_mofile(directory / "django.mo")
    settings.LOCALE_PATHS = [tmp_path]


@pytest.mark.parametrize(
    ("stored_text", "expected_text"),
    [
        ("It crashed.", "Nó bị lỗi."),
        ("It crashed.\nIt crashed.", "Nó bị lỗi.\nIt crashed."),
        (catalog.OUTPUT_FILE_EMPTY.with_parameters(name="100%.out"), "100%.out không được ghi gì."),
        (
            catalog.OVERRIDE_SET.with_parameters(
                number=1, student="ann", percent=50, comment="void"
            ),
            "Câu 1, ann được 50%: void",
        ),
        (
            catalog.append_details(catalog.OUTPUT_FILE_EMPTY.with_parameters(name="a"), "%s"),
            "a không được ghi gì.\n%s",
        ),
        (PLAIN_MESSAGE, PLAIN_MESSAGE),
        ("log\r\nlog", "log\r\nlog"),
    ],
)
def test_translate_stored_text_keeps_parameters(stored_text, expected_text):
    assert translate_stored_text(stored_text) == stored_text
    with translation.override("vi"):
        assert translate_stored_text(stored_text) == expected_text


def test_paper_edit_stores_english_for_vietnamese_teacher(make_client, setter, student, paper):
    attempt, client = submit_answers(student, paper, *CORRECT_ANSWERS), make_client(setter)
    client.cookies["language"] = "vi"
    form = {"answer": "true", "void": "on", "apply": "", "revision": attempt.version.revision}
    client.post(get_paper_admin_url("answer_key", paper, get_question_ids(paper)[2]), form)
    regrade_summary, edit_summary, _ = (change.summary for change in paper.paper_changes.all())
    assert "Question 3: true → void" in regrade_summary
    assert "key from true to true (void)" in edit_summary
    assert "Đã sửa câu 3: " in client.get(get_paper_admin_url("changes", paper)).text
    assert "<p>Đúng</p>" in client.get(get_paper_admin_url("attempt", paper, attempt.pk)).text
    assert paper.paper_versions.last().question_snapshots[2]["options"][0]["text"] == "True"
    export = client.get(get_paper_admin_url("export_questions", paper, "csv")).content
    specs = read_question_sheet(export, Diagnostics())
    assert [spec.void for spec in specs] == [False, False, True]


def test_question_sheet_accepts_vietnamese_headings():
    sheet = "Câu hỏi,Phương án A,Phương án B,Đáp án,Điểm\nChẵn?,2,4,A và B,2\nSố 0 chẵn,,,Đúng,1"
    specs = read_question_sheet(sheet.encode(), Diagnostics())
    assert [(spec.answer, spec.weight) for spec in specs] == [(["A", "B"], 2), (["true"], 1)]
