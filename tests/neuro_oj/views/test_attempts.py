import pytest

from objective.models import Attempt
from objective.selectors.attempts import get_answers
from objective.services.attempts import save_answers, start_attempt
from tests.factories.papers import (
    MULTIPLE_CHOICE_QUESTION,
    SINGLE_CHOICE_QUESTION,
    TRUE_FALSE_QUESTION,
    build_answers,
    build_options,
    get_question_ids,
    get_scores,
    load_questions,
    submit_answers,
    update_paper_settings,
)
from tests.objective.conftest import make_paper, paper, student_client

__all__ = ["make_paper", "paper", "student_client"]


def post_answers(client, attempt, answers):
    body = {"revision": attempt.version.revision, "answers": answers}
    return client.post(f"{attempt.get_absolute_url()}answers/", body, "application/json")


def submit_form(client, attempt, answers=None):
    form = {"revision": attempt.version.revision, **(answers or {})}
    return client.post(attempt.get_absolute_url(), form, follow=True)


def test_start_returns_same_attempt_on_two_devices(make_client, student, paper):
    start_url = f"/problems/{paper.display_id}/start/"
    attempt_urls = {make_client(student).post(start_url).url for _ in range(2)}
    assert attempt_urls == {paper.attempts.get().get_absolute_url()}


def test_answers_from_two_devices_are_merged_and_submitted_once(make_client, student, paper):
    phone, laptop = make_client(student), make_client(student)
    attempt, (first_id, second_id, third_id) = (
        start_attempt(student, paper),
        get_question_ids(paper),
    )
    post_answers(phone, attempt, {first_id: ["B"], third_id: ["false"]})
    response = post_answers(laptop, attempt, {second_id: ["C", "A"], third_id: []})
    assert response.json()["answers"] == {first_id: ["B"], second_id: ["A", "C"]}
    assert "66.67" in submit_form(laptop, attempt).text
    submit_form(phone, attempt, {third_id: "true"})
    assert post_answers(phone, attempt, {third_id: ["true"]}).status_code == 409
    assert get_scores(paper) == [6667]


def test_submit_form_accepts_answers_without_javascript(student_client, student, paper):
    answers = dict(zip(get_question_ids(paper), ["B", ["A", "C"], "true"], strict=True))
    submit_form(student_client, start_attempt(student, paper), answers)
    assert get_scores(paper) == [10000]


@pytest.mark.parametrize("answer", [["Z"], ["A", "B"], "A", [1]])
def test_save_rejects_invalid_answer(student_client, student, paper, answer):
    response = post_answers(
        student_client, start_attempt(student, paper), {get_question_ids(paper)[0]: answer}
    )
    assert response.status_code == 400


def test_attempt_is_accessible_only_to_its_student(make_client, student, classmate, paper):
    attempt, other_client = start_attempt(student, paper), make_client(classmate)
    assert other_client.get(attempt.get_absolute_url()).status_code == 404
    assert post_answers(other_client, attempt, {}).status_code == 404
    assert submit_form(other_client, attempt).status_code == 404
    assert post_answers(make_client(None), attempt, {}).status_code == 403


def test_open_attempt_moves_to_new_version_and_rejects_stale_page(student_client, student, paper):
    attempt = start_attempt(student, paper)
    post_answers(student_client, attempt, build_answers(paper, "B", "AC"))
    load_questions(
        paper,
        [
            TRUE_FALSE_QUESTION,
            SINGLE_CHOICE_QUESTION | {"options": build_options("two", "four"), "answer": ["A"]},
        ],
    )
    assert "four" in student_client.get(attempt.get_absolute_url()).text
    assert post_answers(student_client, attempt, {}).status_code == 409
    assert "The paper has changed" in submit_form(student_client, attempt).text
    submit_form(student_client, paper.attempts.get())
    assert get_scores(paper) == [5000]


@pytest.mark.parametrize(
    ("changes", "expected_keys", "expects_warning"),
    [
        ({"options": build_options("2", "4", "5")}, ["A", "B"], True),
        ({"options": build_options("5", "4", "3", "2")}, ["B", "C", "D"], False),
        ({"type": "single", "answer": ["A"]}, None, True),
    ],
)
def test_resume_keeps_remaining_options_and_warns_about_lost_ones(
    student_client, student, paper, changes, expected_keys, expects_warning
):
    attempt = start_attempt(student, paper)
    save_answers(attempt, build_answers(paper, "B", "ABC"), revision=attempt.version.revision)
    load_questions(
        paper, [SINGLE_CHOICE_QUESTION, MULTIPLE_CHOICE_QUESTION | changes, TRUE_FALSE_QUESTION]
    )
    html = student_client.get(attempt.get_absolute_url()).text
    answers = get_answers(Attempt.objects.get())
    assert list(map(answers.get, get_question_ids(paper))) == [["B"], expected_keys, None]
    assert ("some of your answers were cleared" in html) == expects_warning


def test_submit_uses_key_corrected_before_first_submission(student_client, student, paper):
    attempt = start_attempt(student, paper)
    load_questions(
        paper,
        [SINGLE_CHOICE_QUESTION | {"answer": ["C"]}, MULTIPLE_CHOICE_QUESTION, TRUE_FALSE_QUESTION],
    )
    submit_form(student_client, attempt, {get_question_ids(paper)[0]: "C"})
    assert get_scores(paper) == [3333]


def test_submit_enforces_attempt_limit_for_open_attempt(student_client, student, paper):
    update_paper_settings(paper, max_attempts=1)
    open_attempt = start_attempt(student, paper)
    submit_answers(student, paper)
    assert "used all your attempts" in submit_form(student_client, open_attempt).text
    assert get_scores(paper) == [0]


def test_pages_escape_html_in_question(student_client, student, make_paper):
    markup = '"><script>alert(1)</script><img src=x onerror=alert(1)>'
    option = {"key": markup, "text": markup}
    paper = make_paper(
        [SINGLE_CHOICE_QUESTION | {"prompt": markup, "options": [option], "answer": [markup]}]
    )
    attempt = start_attempt(student, paper)
    for response in (
        student_client.get(attempt.get_absolute_url()),
        submit_form(student_client, attempt),
    ):
        assert "<script>alert" not in response.text
        assert "onerror=alert(1)>" not in response.text


def test_form_shows_points_when_weights_differ(student_client, student, make_paper):
    paper = make_paper([SINGLE_CHOICE_QUESTION | {"weight": 2.5}, TRUE_FALSE_QUESTION])
    html = student_client.get(start_attempt(student, paper).get_absolute_url()).text
    assert "Select one · 2.50 points" in html
    assert "True or false · 1 point" in html
