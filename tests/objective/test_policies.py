"""No route reveals an answer key before it is released."""

import re
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from objective.selectors.scores import get_best_practice_scores
from objective.services.attempts import start_attempt
from objective.services.scores import override_question_score
from tests.factories.papers import (
    CORRECT_ANSWERS,
    MULTIPLE_CHOICE_QUESTION,
    QUESTIONS,
    SECRET_EXPLANATION,
    SINGLE_CHOICE_QUESTION,
    TRUE_FALSE_QUESTION,
    build_answers,
    get_question_ids,
    load_questions,
    send_json,
    submit_answers,
    update_paper_settings,
)

OTHER_KEY_QUESTIONS = [
    SINGLE_CHOICE_QUESTION | {"answer": ["A"], "explanation": "Other"},
    MULTIPLE_CHOICE_QUESTION | {"answer": ["B"], "also_accept": [["D"]]},
    TRUE_FALSE_QUESTION | {"answer": [False], "void": True},
]
# UUIDs, CSRF tokens and times.
VOLATILE_TEXT = re.compile(r"[0-9a-f-]{36}|\w{64}|\d{4}-\d\d-\d\d[T ][\d:.+Z]+|\d{10}\.\d+")


def schedule_key_release(paper):
    update_paper_settings(
        paper, key_release="at_time", key_release_at=timezone.now() + timedelta(hours=1)
    )


def withhold_key(paper):
    update_paper_settings(paper, key_release="withheld")


def collect_responses(client, student, paper):
    """Return every response body that a student can get, from starting an attempt to its review."""
    display_id, attempt = paper.display_id, start_attempt(student, paper)
    attempt_url, revision = attempt.get_absolute_url(), attempt.version.revision
    update = {"revision": revision, "answers": {get_question_ids(paper)[0]: ["B"]}}
    responses = [
        client.get(attempt_url),
        client.post(f"{attempt_url}answers/", update, content_type="application/json"),
        client.post(attempt_url, {"revision": revision}, follow=True),
        send_json(
            client,
            "post",
            f"problems/{display_id}/submit",
            {"answers": build_answers(paper, *CORRECT_ANSWERS)},
        ),
    ]
    paths = [
        "/problems/",
        f"/problems/{display_id}/",
        f"/problems/{display_id}/",
        "/problems/",
        f"/api/v1/problems/{display_id}/questions",
        f"/api/v1/problems/submissions/{attempt.uuid}",
        f"/api/v1/problems/submissions?paper_id={display_id}",
        f"/api/v1/problems/{display_id}",
    ]
    responses += [client.get(path) for path in paths]
    assert all(response.status_code in (200, 201) for response in responses)
    return [VOLATILE_TEXT.sub("", response.text) for response in responses]


@pytest.mark.parametrize("hide_key", [withhold_key, schedule_key_release])
def test_responses_are_independent_of_unreleased_key(student_client, student, paper, hide_key):
    hide_key(paper)
    bodies = []
    for items in (QUESTIONS, OTHER_KEY_QUESTIONS):
        with transaction.atomic():
            load_questions(paper, items)
            bodies.append(collect_responses(student_client, student, paper))
            transaction.set_rollback(True)
    assert bodies[0] == bodies[1]
    update_paper_settings(paper, key_release="at_once")
    assert SECRET_EXPLANATION in "".join(collect_responses(student_client, student, paper))


def test_key_is_hidden_until_practice_attempt_is_submitted(student_client, student, paper):
    attempt = start_attempt(student, paper)
    response = student_client.get(f"/api/v1/problems/{paper.display_id}/questions")
    assert not {"answer", "explanation", "also_accept"} & set(response.json()["data"][0])
    assert SECRET_EXPLANATION not in student_client.get(attempt.get_absolute_url()).text
    assert student_client.get(f"/api/v1/problems/submissions/{attempt.uuid}").status_code == 404


def test_key_becomes_visible_at_release_time(student_client, student, setter, paper):
    schedule_key_release(paper)
    attempt = submit_answers(student, paper, *CORRECT_ANSWERS)
    override_question_score(
        attempt,
        get_question_ids(paper)[0],
        percent=0,
        comment=f"{SECRET_EXPLANATION}!",
        author=setter,
    )
    paths = [attempt.get_absolute_url(), f"/api/v1/problems/submissions/{attempt.uuid}"]
    assert not any(SECRET_EXPLANATION in student_client.get(path).text for path in paths)
    assert get_best_practice_scores(student, [paper.pk]) == {}
    update_paper_settings(paper, key_release_at=timezone.now())
    assert all(f"{SECRET_EXPLANATION}!" in student_client.get(path).text for path in paths)
    assert get_best_practice_scores(student, [paper.pk]) == {paper.pk: 6667}


def test_shows_score_early_reveals_only_score(student_client, paper):
    update_paper_settings(paper, key_release="withheld", shows_score_early=True)
    body = {"answers": build_answers(paper, "B")}
    data = send_json(student_client, "post", f"problems/{paper.uuid}/submit", body).json()["data"]
    assert data["score_db"] == 3333
    assert {field for detail in data["details"].values() for field in detail} == {"given"}


def test_key_of_private_paper_is_visible_only_to_owner(
    student_client, teacher_client, student, paper
):
    attempt = submit_answers(student, paper, "A")
    paper.visibility = "private"
    paper.save()
    path, question_id = f"/api/v1/problems/submissions/{attempt.uuid}", get_question_ids(paper)[0]
    student_details = student_client.get(path).json()["data"]["details"]
    assert student_details[question_id] == {"given": ["A"], "correct": False}
    assert teacher_client.get(path).json()["data"]["details"][question_id]["expected"] == ["B"]
    assert student_client.get(attempt.get_absolute_url()).status_code == 404


def test_owner_loses_access_to_attempts_with_teacher_role(teacher_client, setter, student, paper):
    path = f"/api/v1/problems/submissions/{submit_answers(student, paper, 'B').uuid}"
    paper.visibility = "private"
    paper.save()
    assert teacher_client.get(path).status_code == 200
    setter.groups.clear()
    assert teacher_client.get(path).status_code == 404
