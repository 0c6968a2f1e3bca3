"""Objective bundles, imported and exported through `PaperQuestionStore`."""

import io
import json
import zipfile

import pytest

from objective.models import Paper
from problems.models import Tag
from tests.factories.invalid_questions import INVALID_QUESTION_FILES
from tests.factories.packages import make_zip
from tests.factories.papers import (
    CORRECT_ANSWERS,
    MULTIPLE_CHOICE_QUESTION,
    QUESTIONS,
    SINGLE_CHOICE_QUESTION,
    TRUE_FALSE_QUESTION,
    get_question_ids,
    get_scores,
    submit_answers,
)
from tests.factories.uploads import build_upload

MANIFEST = {"format_version": 1, "title": "Quiz", "is_objective": True}


def build_bundle(questions=QUESTIONS, **manifest):
    files = {"problem.json": MANIFEST | manifest, "questions.json": questions}
    return make_zip({name: json.dumps(data) for name, data in files.items() if data is not None})


def import_bundle(client, content):
    form = {"file": build_upload(content), "visibility": "public"}
    return client.post("/api/v1/problems/import-bundle", form)


def test_import_reports_location_of_invalid_question(teacher_client):
    for questions, field in INVALID_QUESTION_FILES:
        response = import_bundle(teacher_client, build_bundle(questions))
        locations = [error["field"] for error in response.json()["errors"]]
        assert (response.status_code, locations) == (400, [f"questions.json: {field}".rstrip(": ")])
    assert not Paper.objects.exists()


@pytest.mark.parametrize(
    "field", ["runtime_config", "template", "submission_mode", "artifact_max_size_mb", "llm"]
)
def test_import_rejects_programming_field_even_when_null(teacher_client, field):
    assert field in import_bundle(teacher_client, build_bundle(**{field: None})).json()["error"]


@pytest.mark.parametrize(
    ("arguments", "expected_text"),
    [({"questions": None}, "questions.json"), ({"tags": ["Spoiler"]}, "Spoiler")],
)
def test_api_and_admin_reject_missing_questions_or_algorithm_tag(
    teacher_client, arguments, expected_text
):
    Tag.objects.create(name="Spoiler", kind="algorithm")
    content = build_bundle(**arguments)
    assert expected_text in import_bundle(teacher_client, content).json()["error"]
    html = teacher_client.post(
        "/admin/problems/problem/import/", {"file": build_upload(content)}
    ).text
    assert "Nothing was imported" in html
    assert expected_text in html
    assert not Paper.objects.exists()


def test_reimport_replaces_questions_and_warns_about_attempts(make_client, admin, student):
    client = make_client(admin)
    import_bundle(client, build_bundle(number=7))
    paper = Paper.objects.get()
    old_ids = get_question_ids(paper)
    submit_answers(student, paper, *CORRECT_ANSWERS)
    response = import_bundle(
        client, build_bundle([SINGLE_CHOICE_QUESTION | {"answer": ["A"]}], number=7)
    )
    assert "Nothing was regraded" in response.json()["warnings"][0]
    assert (get_question_ids(paper), get_scores(paper)) == (old_ids[:1], [10000])


def test_export_round_trips_questions(teacher_client):
    items = [
        MULTIPLE_CHOICE_QUESTION | {"weight": 2.5, "key": "even", "also_accept": [["A"]]},
        TRUE_FALSE_QUESTION | {"void": True},
    ]
    paper_id = import_bundle(teacher_client, build_bundle(items)).json()["data"]["id"]
    content = teacher_client.get(f"/api/v1/problems/{paper_id}/export").getvalue()
    exported_items = json.loads(zipfile.ZipFile(io.BytesIO(content)).read("questions.json"))
    assert exported_items == [item | {"sort_order": index} for index, item in enumerate(items)]
    assert import_bundle(teacher_client, content).status_code == 200


def test_export_returns_403_for_student(student_client, paper):
    assert student_client.get(f"/api/v1/problems/{paper.uuid}/export").status_code == 403
