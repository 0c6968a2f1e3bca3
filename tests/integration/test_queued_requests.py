"""Requests that arrive before a deadline and are processed after it."""

import pytest
from django.utils import timezone

from common.db.batching import MAX_INLINE_ITEM_COUNT
from contests.models import ActivitySubmission, Draft
from contests.services.activities import end_activity
from contests.services.deadlines import process_all_deadlines
from contests.services.participations import finish_participation
from courses.services.enrollments import join_course
from tests.contests.conftest import (
    advance_time,
    course,
    make_contest,
    make_exam,
    make_homework,
    make_paper,
    paper,
    problem,
    student_client,
)
from tests.factories.contests import (
    HOUR,
    get_total_points,
    join_activity,
    start_paper_attempt,
    submit_code,
)
from tests.factories.papers import CORRECT_ANSWERS, build_answers, get_question_ids, send_json
from tests.factories.sum_problem import ACCEPTED_CODE, PARTIAL_CODE
from tests.support.autosave import post_answers, post_draft, simulate_queue_delay
from tests.support.pages import build_url, get_html

__all__ = [
    "advance_time",
    "course",
    "make_contest",
    "make_exam",
    "make_homework",
    "make_paper",
    "paper",
    "problem",
    "student_client",
]


@pytest.fixture
def pass_deadline(advance_time):
    def advance_clock():
        advance_time(hours=2, seconds=10)
        process_all_deadlines()

    return advance_clock


def list_submitted_code(participation):
    return list(
        participation.activity_submissions.order_by("pk").values_list("submission__code", flat=True)
    )


@pytest.mark.parametrize("rule", ["best", "last", "icpc"])
@pytest.mark.parametrize("is_released_manually", [True, False])
def test_save_draft_replaces_auto_submission_when_it_arrived_in_time(
    judge, make_exam, student_client, student, problem, pass_deadline, rule, is_released_manually
):
    activity = make_exam(problem, scoring_rule=rule, is_released_manually=is_released_manually)
    participation = join_activity(activity, student)
    post_draft(student_client, activity, PARTIAL_CODE)
    pass_deadline()
    judge.run_pending_judgements()
    with simulate_queue_delay(15):
        assert post_draft(student_client, activity, ACCEPTED_CODE, sequence=2).status_code == 204
    judge.run_pending_judgements()
    assert (list_submitted_code(participation), get_total_points(activity, student)) == (
        [ACCEPTED_CODE],
        100,
    )


def test_save_draft_is_auto_submitted_when_it_is_the_first_and_was_queued(
    make_exam, student_client, student, pass_deadline
):
    activity = make_exam(is_released_manually=False)
    participation = join_activity(activity, student)
    pass_deadline()
    with simulate_queue_delay(15):
        post_draft(student_client, activity, ACCEPTED_CODE)
    process_all_deadlines()
    assert list_submitted_code(participation) == [ACCEPTED_CODE]


def test_save_draft_keeps_newer_text_when_commits_are_reordered(
    make_exam, student_client, student, pass_deadline
):
    activity = make_exam()
    participation = join_activity(activity, student)
    pass_deadline()
    with simulate_queue_delay(12):
        post_draft(student_client, activity, ACCEPTED_CODE, sequence=2)
    with simulate_queue_delay(15):
        assert post_draft(student_client, activity, PARTIAL_CODE, sequence=1).status_code == 409
    process_all_deadlines()
    assert list_submitted_code(participation) == [ACCEPTED_CODE]


@pytest.mark.parametrize("route", ["site", "api"])
def test_submit_removes_auto_submission_when_last_attempt_counts(
    make_exam, student_client, student, problem, pass_deadline, route
):
    activity = make_exam(problem, scoring_rule="last", is_released_manually=False)
    participation = join_activity(activity, student)
    post_draft(student_client, activity, PARTIAL_CODE)
    pass_deadline()
    solution = {"language": "python3", "code": ACCEPTED_CODE, "problem_id": problem.display_id}
    with simulate_queue_delay(15):
        if route == "site":
            url = f"/problems/{problem.display_id}/submit/?contest_id={activity.uuid}"
            student_client.post(url, solution | {"action": "submit"})
        else:
            send_json(student_client, "post", f"contests/{activity.uuid}/submit", solution)
    assert list_submitted_code(participation) == [ACCEPTED_CODE]


def test_submit_has_no_late_penalty_when_it_arrived_in_time(
    judge, make_homework, student_client, student, problem, advance_time
):
    activity = make_homework(late_days=2)
    advance_time(hours=2, seconds=10)
    solution = {"language": "python3", "code": ACCEPTED_CODE, "problem_id": problem.display_id}
    with simulate_queue_delay(15):
        send_json(student_client, "post", "submissions", solution)
    judge.run_pending_judgements()
    assert get_total_points(activity, student) == 100


def test_submit_is_public_when_it_arrived_before_the_freeze(
    judge, make_contest, student, problem, advance_time
):
    activity = make_contest(freeze_at=timezone.now() + HOUR)
    participation = join_activity(activity, student)
    advance_time(hours=1, seconds=10)
    with simulate_queue_delay(15):
        submit_code(student, problem, activity)
    judge.run_pending_judgements()
    assert participation.standings.get(is_public=True).ranking_score == 1


@pytest.mark.parametrize("route", ["save", "save-and-submit", "form", "api"])
def test_answers_regrade_finalized_exam_when_they_arrived_in_time(
    make_exam, student_client, student, paper, pass_deadline, route
):
    activity = make_exam(paper, is_released_manually=False)
    join_activity(activity, student)
    attempt = start_paper_attempt(student, paper, activity, "A", "AC", True)
    pass_deadline()
    activity.refresh_from_db()
    assert (activity.is_finalized, get_total_points(activity, student)) == (True, 66.67)
    answers = {get_question_ids(paper)[0]: ["B"]}
    with simulate_queue_delay(15):
        if route == "form":
            form = answers | {"revision": attempt.version.revision}
            student_client.post(attempt.get_absolute_url(), form)
        elif route == "api":
            body = {"answers": build_answers(paper, *CORRECT_ANSWERS), "contest_id": activity.uuid}
            send_json(student_client, "post", f"problems/{paper.uuid}/submit", body)
        else:
            post_answers(student_client, attempt, answers, submit=route != "save")
    assert get_total_points(activity, student) == 100
    assert paper.attempts.get().is_auto_submitted == (route == "save")


def test_save_answers_keeps_later_choice_when_commits_are_reordered(
    make_exam, student_client, student, paper, advance_time
):
    activity = make_exam(paper)
    join_activity(activity, student)
    attempt, question_id = start_paper_attempt(student, paper, activity), get_question_ids(paper)[0]
    advance_time(minutes=1)
    post_answers(student_client, attempt, {question_id: ["B"]}, age_s=1)
    response = post_answers(student_client, attempt, {question_id: ["A"]}, age_s=2)
    assert response.json()["answers"] == {question_id: ["B"]}


def test_save_answers_ignores_change_time_in_the_future(
    make_exam, student_client, student, paper, advance_time
):
    activity = make_exam(paper)
    join_activity(activity, student)
    attempt, question_id = start_paper_attempt(student, paper, activity), get_question_ids(paper)[0]
    post_answers(student_client, attempt, {question_id: ["A"]}, age_s=-3600)
    advance_time(seconds=1)
    response = post_answers(student_client, attempt, {question_id: ["B"]})
    assert response.json()["answers"] == {question_id: ["B"]}


@pytest.fixture(params=["finish", "end_activity"])
def end_early(request, setter):
    def end_participation(participation):
        if request.param == "finish":
            finish_participation(participation)
        else:
            end_activity(participation.activity, author=setter)

    return end_participation


def test_save_draft_counts_when_early_end_commits_first(
    make_exam, student_client, student, advance_time, end_early
):
    participation = join_activity(make_exam(), student)
    post_draft(student_client, participation.activity, PARTIAL_CODE)
    advance_time(minutes=1)
    end_early(participation)
    process_all_deadlines()
    with simulate_queue_delay(1):
        post_draft(student_client, participation.activity, ACCEPTED_CODE, sequence=2)
    assert list_submitted_code(participation) == [ACCEPTED_CODE]


def test_early_end_keeps_save_acknowledged_while_it_was_queued(
    judge, make_exam, student_client, student, advance_time, end_early
):
    participation = join_activity(make_exam(), student)
    advance_time(minutes=1)
    post_draft(student_client, participation.activity, ACCEPTED_CODE)
    advance_time(seconds=1)
    with simulate_queue_delay(5):
        end_early(participation)
    process_all_deadlines()
    judge.run_pending_judgements()
    assert get_total_points(participation.activity, student) == 100


def test_early_end_takes_effect_at_its_arrival_time(make_exam, student, advance_time, end_early):
    participation = join_activity(make_exam(), student)
    advance_time(minutes=1)
    with simulate_queue_delay(5) as arrival:
        end_early(participation)
    participation.refresh_from_db()
    assert participation.closes_at == arrival.arrived_at


def test_student_page_leaves_large_backlog_to_worker(
    make_exam, course, make_user, student_client, student, advance_time
):
    activity = make_exam()
    join_activity(activity, student)
    student_count, activity_problem = MAX_INLINE_ITEM_COUNT + 1, activity.activity_problems.first()
    for index in range(student_count):
        user = make_user(f"student-{index}")
        join_course(user, course.join_code)
        Draft.objects.create(
            participation=join_activity(activity, user),
            activity_problem=activity_problem,
            language="python3",
            code=ACCEPTED_CODE,
        )
    advance_time(hours=2)
    get_html(student_client, build_url("activity-detail", activity))
    assert not ActivitySubmission.objects.exists()
    process_all_deadlines()
    assert ActivitySubmission.objects.count() == student_count
