import pytest
from django.contrib.admin.models import LogEntry

from contests.models import LateWork
from contests.services.activities import release_results
from contests.services.deadlines import process_all_deadlines
from contests.services.late_work import MAX_UPLOAD_COUNT
from contests.services.participation_overrides import set_extension
from objective.selectors.attempts import get_answers
from tests.factories.contests import get_total_points, join_activity, start_paper_attempt
from tests.factories.papers import get_question_ids
from tests.factories.sum_problem import ACCEPTED_CODE, PARTIAL_CODE
from tests.support.autosave import post_answers, post_draft, simulate_queue_delay
from tests.support.pages import build_url, get_html, post_and_get_messages


@pytest.fixture
def activity(make_exam, student, student_client, paper, advance_time):
    """It ended a minute ago. The student saved code worth 50 and answers worth 66.67."""
    activity = make_exam()
    join_activity(activity, student)
    post_draft(student_client, activity, PARTIAL_CODE)
    start_paper_attempt(student, paper, activity, "A", "AC", True)
    advance_time(hours=2, minutes=1)
    process_all_deadlines()
    return activity


@pytest.fixture(params=["code", "answers"])
def upload(request, activity, student_client, paper):
    """Return a function that posts a correction and returns (response, total if accepted)."""

    def post_correction():
        if request.param == "code":
            return post_draft(student_client, activity, ACCEPTED_CODE, sequence=2), 166.67
        answers = {get_question_ids(paper)[0]: ["B"]}
        return post_answers(student_client, paper.attempts.get(), answers, age_s=90), 150

    return post_correction


def post_decision(client, activity, decision, late_work_id=None):
    form = {"late_work_id": late_work_id or LateWork.objects.get().pk, "decision": decision}
    return post_and_get_messages(client, build_url("activity-late-work", activity), form)


def test_late_upload_is_stored_once_and_does_not_count(judge, activity, upload, student):
    assert [upload()[0].status_code for _ in range(2)] == [202, 202]
    process_all_deadlines()
    judge.run_pending_judgements()
    assert (LateWork.objects.pending().count(), get_total_points(activity, student)) == (1, 116.67)


@pytest.mark.parametrize("is_released", [False, True])
def test_accept_recomputes_grade_and_is_audited(
    judge, activity, upload, teacher_client, student, setter, is_released
):
    if is_released:
        release_results(activity, author=setter)
    _, expected_total = upload()
    assert (
        "may have seen" in get_html(teacher_client, build_url("activity-late-work", activity))
    ) == is_released
    post_decision(teacher_client, activity, "accept")
    assert "already been accepted" in post_decision(teacher_client, activity, "accept")
    judge.run_pending_judgements()
    assert get_total_points(activity, student) == expected_total
    assert LogEntry.objects.filter(change_message__contains="Accepted late work").count() == 1


def test_reject_keeps_grade_and_tells_student(
    judge, activity, upload, teacher_client, student_client, student
):
    upload()
    post_decision(teacher_client, activity, "reject")
    judge.run_pending_judgements()
    assert get_total_points(activity, student) == 116.67
    assert 'data-status="rejected"' in get_html(
        student_client, build_url("activity-detail", activity)
    )


def test_review_is_denied_to_student(activity, upload, student_client):
    upload()
    form = {"late_work_id": LateWork.objects.get().pk, "decision": "accept"}
    assert student_client.post(build_url("activity-late-work", activity), form).status_code == 403


def test_review_ignores_upload_of_another_activity(activity, upload, make_exam, teacher_client):
    upload()
    post_decision(teacher_client, make_exam(), "accept")
    assert LateWork.objects.pending().exists()


def test_pending_upload_is_announced_to_staff_only(
    activity, upload, course, teacher_client, student_client
):
    upload()
    urls = [build_url("activity-detail", activity), build_url("course-detail", course)]
    assert not any("late-work-alert" in get_html(student_client, url) for url in urls)
    urls += [build_url("activity-grades", activity), build_url("gradebook", course)]
    assert all("late-work-alert" in get_html(teacher_client, url) for url in urls)


def test_late_copy_is_discarded_when_original_arrived_in_time(activity, upload):
    upload()
    with simulate_queue_delay(70):
        assert upload()[0].status_code in (200, 204)
    assert not LateWork.objects.exists()


def test_late_copy_is_discarded_when_saved_in_extra_time(activity, upload, setter):
    upload()
    set_extension(
        activity.participations.get(started_at__isnull=False), extra_minutes=9, author=setter
    )
    upload()
    assert not LateWork.objects.exists()


def test_repeated_save_is_not_late_when_only_its_response_was_lost(activity, student_client, paper):
    assert post_draft(student_client, activity, PARTIAL_CODE).status_code == 204
    attempt = paper.attempts.get()
    assert post_answers(student_client, attempt, get_answers(attempt)).status_code == 200
    assert not LateWork.objects.exists()


def test_accept_fails_when_code_was_replaced_after_page_load(
    activity, student_client, teacher_client
):
    post_draft(student_client, activity, "original", sequence=2)
    original_id = LateWork.objects.get().pk
    post_draft(student_client, activity, "replacement", sequence=3)
    assert "replaced" in post_decision(teacher_client, activity, "accept", original_id)
    assert LateWork.objects.pending().get().code == "replacement"


def test_late_upload_is_flagged_when_its_base_is_stale(activity, student_client):
    post_draft(student_client, activity, ACCEPTED_CODE, edit_id="other")
    assert LateWork.objects.get().is_stale


def test_late_uploads_are_limited(activity, student_client):
    statuses = [
        post_draft(student_client, activity, str(index), edit_id=str(index)).status_code
        for index in range(MAX_UPLOAD_COUNT + 1)
    ]
    assert statuses == [202] * MAX_UPLOAD_COUNT + [400]


def test_late_upload_is_rejected_when_student_never_started(activity, make_client, classmate):
    assert post_draft(make_client(classmate), activity, ACCEPTED_CODE).status_code == 404


def test_receipt_lists_what_was_and_was_not_received(
    make_exam, student, student_client, paper, advance_time
):
    activity = make_exam()
    join_activity(activity, student)
    start_paper_attempt(student, paper, activity, "A")
    advance_time(hours=2)
    code_row, paper_row = get_html(student_client, build_url("activity-detail", activity)).split(
        "data-label="
    )[1:]
    assert "Nothing received" in code_row
    assert "1 of 3 questions answered" in paper_row
