from contextlib import suppress

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.utils import timezone

from common.db import batching
from contests.models import Activity
from contests.services.activities import (
    delete_activity,
    end_activity,
    release_results,
    save_activity,
    set_published,
)
from contests.services.deadlines import process_all_deadlines
from contests.services.drafts import build_candidate_draft, save_draft
from contests.services.participation_overrides import set_extension, set_withdrawn
from contests.services.participations import (
    finish_participation,
)
from courses.services.courses import delete_course
from courses.services.enrollments import join_course
from judging.models import Solve
from objective.services import attempts
from objective.services.attempts import (
    create_submitted_attempt,
    submit_attempt,
)
from tests.factories.contests import (
    HOUR,
    create_judged_submission,
    get_total_points,
    join_activity,
    start_paper_attempt,
    submit_code,
)
from tests.factories.papers import (
    CORRECT_ANSWERS,
    SECRET_EXPLANATION,
    build_answers,
)
from tests.factories.sum_problem import ACCEPTED_CODE
from tests.support.activity_forms import (
    format_datetime_input,
    post_settings,
)
from tests.support.autosave import post_editor_code
from tests.support.batch_jobs import finish_pending_jobs
from tests.support.pages import build_url, get_html, post_and_get_messages


def test_release_reveals_results_only_after_last_participant_ends(
    make_exam,
    teacher_client,
    student_client,
    student,
    classmate,
    setter,
    problem,
    paper,
    advance_time,
):
    exam = make_exam()
    set_extension(exam.participations.get(user=classmate), extra_minutes=30, author=setter)
    join_activity(exam, student)
    submission = create_judged_submission(student, problem, exam, "AC")
    attempt = create_submitted_attempt(
        student, paper, build_answers(paper, *CORRECT_ANSWERS), exam.contest_id
    )
    advance_time(hours=2)
    assert "every participant's time" in post_and_get_messages(
        teacher_client, build_url("activity-action", exam), {"action": "release"}
    )
    advance_time(minutes=30)
    process_all_deadlines()
    assert student_client.get(submission.get_absolute_url()).status_code == 404
    assert "Not released" in get_html(student_client, build_url("course-detail", exam.course))
    teacher_client.post(build_url("activity-action", exam), {"action": "release"})
    assert "Accepted" in get_html(student_client, submission.get_absolute_url())
    assert SECRET_EXPLANATION in get_html(student_client, attempt.get_absolute_url())
    assert 'id="total">100%' in get_html(student_client, build_url("course-detail", exam.course))
    assert not Solve.objects.exists()  # site statistics would reveal it to classmates


def test_end_activity_submits_open_attempts(
    make_exam, teacher_client, student, paper, advance_time
):
    exam = make_exam()
    join_activity(exam, student)
    start_paper_attempt(student, paper, exam, *CORRECT_ANSWERS)
    advance_time(minutes=5)
    for action in ("end", "release"):
        assert not post_and_get_messages(
            teacher_client, build_url("activity-action", exam), {"action": action}
        )
    assert get_total_points(exam, student) == 100


def test_end_activity_ends_late_submission_period(
    make_homework, course, setter, make_user, advance_time
):
    homework = make_homework(late_days=5, is_released_manually=True)
    advance_time(minutes=5)
    end_activity(homework, author=setter)
    join_course(make_user("newcomer"), course.join_code)
    release_results(homework, author=setter)
    assert homework.is_finalized


def test_end_activity_closes_large_activity_before_its_job_runs(make_homework, setter, monkeypatch):
    homework = make_homework()
    monkeypatch.setattr(batching, "MAX_INLINE_ITEM_COUNT", 0)
    end_activity(homework, author=setter)
    assert homework.has_closed
    assert homework.participations.exists()
    assert not homework.participations.open().exists()


def test_end_activity_keeps_saved_draft_when_it_races_with_autosave(
    judge, make_exam, student_client, student, setter, problem, advance_time
):
    exam = make_exam(problem)
    stale_participation = join_activity(exam, student)
    post_editor_code(student_client, exam, ACCEPTED_CODE)
    advance_time(seconds=5)
    end_activity(exam, author=setter)
    with suppress(PermissionDenied):
        save_draft(
            build_candidate_draft(
                stale_participation,
                exam.activity_problems.get(),
                language="python3",
                code=ACCEPTED_CODE,
            )
        )
    process_all_deadlines()
    judge.run_pending_judgements()
    assert get_total_points(exam, student) == 100


@pytest.mark.parametrize("uses_api", [False, True])
def test_end_activity_keeps_saved_answers_when_it_races_with_submit(
    make_exam, student, setter, paper, advance_time, monkeypatch, uses_api
):
    exam = make_exam()
    join_activity(exam, student)
    attempt = start_paper_attempt(student, paper, exam, *CORRECT_ANSWERS)
    advance_time(minutes=5)
    get_context = attempts._get_attempt_context

    def get_context_then_end(*arguments):
        context = get_context(*arguments)
        end_activity(exam, author=setter)
        return context

    monkeypatch.setattr(attempts, "_get_attempt_context", get_context_then_end)
    if uses_api:
        create_submitted_attempt(
            student, paper, build_answers(paper, *CORRECT_ANSWERS), exam.contest_id
        )
    else:
        submit_attempt(attempt, {}, revision=attempt.version.revision)
    process_all_deadlines()
    assert get_total_points(exam, student) == 100


def test_later_end_time_reopens_stopped_but_not_finished_participation(
    make_exam, student, classmate, setter, advance_time
):
    exam = make_exam()
    stopped, finished = join_activity(exam, student), join_activity(exam, classmate)
    advance_time(minutes=5)
    finish_participation(finished)
    advance_time(minutes=5)
    end_activity(exam, author=setter)
    exam.ends_at += HOUR
    save_activity(exam, author=setter)
    assert list(exam.participations.open()) == [stopped]


def is_open(activity, user):
    return activity.participations.get(user=user).is_open


def test_later_end_time_reopens_participation_stopped_in_extra_time(
    make_exam, teacher_client, student, setter, advance_time
):
    exam = make_exam()
    set_extension(join_activity(exam, student), extra_minutes=30, author=setter)
    advance_time(minutes=130)
    end_activity(exam, author=setter)
    assert exam.participations.get(user=student).due_at == timezone.now()
    post_settings(teacher_client, exam)
    assert not is_open(exam, student)
    post_settings(teacher_client, exam, ends_at=format_datetime_input(timezone.now() + HOUR))
    assert is_open(exam, student)


def test_new_jury_member_is_withdrawn_permanently(make_contest, teacher_client, other_setter):
    contest = make_contest()
    participation = join_activity(contest, other_setter)
    post_settings(teacher_client, contest, jury_members="other-setter")
    assert not participation.standings.filter(is_official=True).exists()
    with pytest.raises(ValidationError, match=r"(?i)jury.* cannot"):
        set_withdrawn(participation, False, author=other_setter)


def test_save_activity_keeps_creator_and_author_on_jury(
    make_contest, teacher_client, setter, other_setter, make_client
):
    contest = make_contest()
    post_settings(teacher_client, contest, jury_members="other-setter")
    post_settings(make_client(other_setter), contest, jury_members="")
    assert set(contest.jury.all()) == {setter, other_setter}
    post_settings(teacher_client, contest, jury_members="")
    assert list(contest.jury.all()) == [setter]


def test_delete_is_rejected_at_every_level_when_student_work_exists(
    make_homework, course, teacher_client, admin, make_client, student, problem
):
    homework = make_homework()
    create_judged_submission(student, problem, homework, "AC")
    removal_form = {"activity_problem": homework.activity_problems.get().pk, "remove": ""}
    assert "student work" in post_and_get_messages(
        teacher_client, build_url("activity-problems-update", homework), removal_form
    )
    assert "student work" in post_and_get_messages(
        teacher_client, build_url("activity-action", homework), {"action": "delete"}
    )
    assert "Archive it" in post_and_get_messages(
        teacher_client, build_url("course-settings", course), {"delete": ""}
    )
    assert make_client(admin).delete(f"/api/v1/problems/{problem.uuid}").status_code == 409
    assert get_total_points(homework, student) == 100


@pytest.fixture(params=["activity", "course"])
def deleted_homework(request, make_homework, setter, monkeypatch):
    """Its deletion job has not run yet."""
    activity = make_homework()
    monkeypatch.setattr(batching, "INLINE_TIMEOUT_S", -1)
    if request.param == "activity":
        delete_activity(activity, author=setter)
    else:
        delete_course(activity.course, author=setter)
    return activity


def test_deletion_job_deletes_unused_activity(deleted_homework):
    finish_pending_jobs()
    assert not Activity.objects.exists()


def test_deletion_job_closes_activity_that_received_work(deleted_homework, student, problem):
    submit_code(student, problem, deleted_homework)
    finish_pending_jobs()
    assert deleted_homework.participations.get(user=student).activity_submissions.count() == 1
    assert not problem.is_visible_to(student)


def test_deletion_job_keeps_activity_that_was_published_again(deleted_homework, setter):
    set_published(deleted_homework, True, author=setter)
    finish_pending_jobs()
    assert deleted_homework.activity_problems.count() == 1
