import io

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from objective.services.versions import get_or_create_current_version
from tests.factories.papers import (
    SINGLE_CHOICE_QUESTION,
    TRUE_FALSE_QUESTION,
    get_paper_admin_url,
    get_question_ids,
)

QUESTION_FORM = {
    "type": "single",
    "prompt": "a\r\nb",
    "weight": 2,
    "text_1": "two",
    "text_2": "three",
}


def build_image(image_format="PNG", size=(2000, 100), mode="RGB"):
    output = io.BytesIO()
    Image.new(mode, size).save(output, image_format, comment=b"<script>")
    return output.getvalue() + b"<script>"


def upload_image(client, paper, content):
    return client.post(
        get_paper_admin_url("upload_image", paper), {"file": SimpleUploadedFile("a.html", content)}
    )


@pytest.mark.parametrize(
    ("fields", "expected_error"),
    [({}, "select the correct ones"), ({"correct_1": "on", "correct_2": "on"}, "exactly one")],
)
def test_edit_rejects_single_choice_without_one_answer(
    teacher_client, paper, fields, expected_error
):
    response = teacher_client.post(
        get_paper_admin_url("question", paper, get_question_ids(paper)[0]), QUESTION_FORM | fields
    )
    assert expected_error in response.text


def test_edit_reassigns_letters_and_keeps_alternative_answer(teacher_client, make_paper):
    paper = make_paper([SINGLE_CHOICE_QUESTION | {"also_accept": [["C"]]}])
    teacher_client.post(
        get_paper_admin_url("question", paper, get_question_ids(paper)[0]),
        QUESTION_FORM | {"correct_1": "on"},
    )
    question = paper.questions.get()
    assert (question.prompt, question.answer_key_text, question.weight) == ("a\nb", "A or B", 2)


def test_list_and_reorder_handle_500_questions(teacher_client, make_paper):
    paper = make_paper(
        [TRUE_FALSE_QUESTION | {"prompt": f"Claim {number}"} for number in range(500)]
    )
    assert "Claim 499" in teacher_client.get(get_paper_admin_url("questions", paper)).text
    reversed_ids = get_question_ids(paper)[::-1]
    teacher_client.post(get_paper_admin_url("reorder", paper), {"order": " ".join(reversed_ids)})
    snapshots = get_or_create_current_version(paper).question_snapshots
    assert [snapshot["id"] for snapshot in snapshots] == get_question_ids(paper) == reversed_ids


def test_reorder_ignores_stale_question_list(teacher_client, paper):
    question_ids = get_question_ids(paper)
    teacher_client.post(
        get_paper_admin_url("reorder", paper), {"order": " ".join(question_ids[:0:-1])}
    )
    assert get_question_ids(paper) == question_ids


@pytest.mark.parametrize("image_format", ["PNG", "JPEG", "GIF", "WEBP"])
def test_upload_image_reencodes_and_resizes(teacher_client, student_client, paper, image_format):
    response = student_client.get(
        upload_image(teacher_client, paper, build_image(image_format)).json()["url"]
    )
    content = response.getvalue()
    assert response["Content-Type"] == ("image/jpeg" if image_format == "JPEG" else "image/png")
    assert Image.open(io.BytesIO(content)).size == (1600, 80)
    assert b"<script>" not in content


def test_image_returns_404_when_paper_is_private(teacher_client, student_client, paper):
    image_url = upload_image(teacher_client, paper, build_image()).json()["url"]
    paper.visibility = "private"
    paper.save()
    assert student_client.get(image_url).status_code == 404


@pytest.mark.parametrize(
    "content",
    [
        b"<svg onload='alert(1)'/>",
        build_image()[:80],
        build_image("BMP"),
        build_image("PNG", (8000, 8000), "1"),
    ],
    ids=["svg", "truncated", "bmp", "too large"],
)
def test_upload_image_rejects_unsupported_file(teacher_client, paper, content):
    assert upload_image(teacher_client, paper, content).status_code == 400
    assert not paper.statement_images.exists()


def test_delete_paper_deletes_image_files(
    teacher_client, paper, django_capture_on_commit_callbacks
):
    upload_image(teacher_client, paper, build_image())
    file_name = paper.statement_images.get().file.name
    assert default_storage.exists(file_name)
    with django_capture_on_commit_callbacks(execute=True):
        paper.delete()
    assert not default_storage.exists(file_name)
