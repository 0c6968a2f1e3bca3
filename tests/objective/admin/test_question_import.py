from django.core.files.uploadedfile import SimpleUploadedFile

from common.environment import ASSETS_DIR
from tests.factories.papers import get_paper_admin_url, get_question_ids
from tests.factories.spreadsheets import build_workbook, confirm_import, post_preview_options

EXAMPLE_CSV = ASSETS_DIR / "examples/papers/questions.csv"


def upload_questions(client, paper, content, mode):
    form = {"file": SimpleUploadedFile("questions", content), "mode": mode}
    return client.post(get_paper_admin_url("questions", paper), form)


def import_questions(client, paper, content, mode):
    return confirm_import(client, upload_questions(client, paper, content, mode), {"mode": mode})


def test_import_appends_questions(teacher_client, paper):
    import_questions(teacher_client, paper, EXAMPLE_CSV.read_bytes(), "append")
    assert len(get_question_ids(paper)) == 7


def test_import_saves_nothing_when_one_row_is_invalid(teacher_client, paper):
    content = EXAMPLE_CSV.read_bytes() + b"single,?,a,b,,,D"
    assert "Row 6: Answer" in import_questions(teacher_client, paper, content, "append").text
    assert len(get_question_ids(paper)) == 3


def test_import_keeps_question_ids_of_edited_export(teacher_client, paper):
    expected_ids, content = (
        get_question_ids(paper),
        teacher_client.get(get_paper_admin_url("export_questions", paper, "csv")).content,
    )
    import_questions(teacher_client, paper, content.replace(b"Zero", b"Nought"), "replace")
    assert get_question_ids(paper) == expected_ids
    assert (paper.questions.last().prompt, paper.questions.last().key) == ("Nought is even.", "")


def test_import_uses_all_sheets_with_selected_columns(teacher_client, paper):
    sheets = {
        "Choice": [["Question", "A", "B", "Answer", "Why"], ["<br>?", 3, 4, "B", "Because"]],
        "Boolean": [["Question", "Answer"], ["Zero is even.", "true"]],
    }
    response = upload_questions(teacher_client, paper, build_workbook(sheets), "replace")
    assert "E (Why)" in response.text
    assert paper.questions.count() == 3
    fields = {"mode": "replace", "sheet-0-column-4": "explanation"}
    confirm_import(teacher_client, post_preview_options(teacher_client, response, fields), fields)
    assert list(paper.questions.values_list("prompt", "explanation")) == [
        ("<br>?", "Because"),
        ("Zero is even.", ""),
    ]
