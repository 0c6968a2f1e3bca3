from datetime import UTC, datetime

import pytest
from django.utils import timezone

from contests.models import Activity
from contests.services.activities import end_activity
from tests.factories.contests import (
    HOUR,
    create_judged_submission,
    get_total_points,
    join_activity,
    start_paper_attempt,
)
from tests.factories.papers import (
    CORRECT_ANSWERS,
)
from tests.support.activity_forms import (
    format_datetime_input,
    get_settings_form_data,
    post_settings,
)
from tests.support.pages import build_url, get_html


def test_save_settings_preserves_unchanged_times(
    make_exam, teacher_client, student, setter, problem, paper, advance_time
):
    exam = make_exam()
    stale_form = get_settings_form_data(teacher_client, exam)
    join_activity(exam, student)
    advance_time(minutes=30, seconds=20)
    start_paper_attempt(student, paper, exam, *CORRECT_ANSWERS)
    create_judged_submission(student, problem, exam, "AC")
    advance_time(seconds=20, microseconds=5)
    end_activity(exam, author=setter)
    for form in (None, stale_form):
        post_settings(teacher_client, exam, form, title="Midterm")
        assert (exam.ends_at, get_total_points(exam, student)) == (timezone.now(), 200)


def test_save_settings_preserves_time_in_repeated_dst_hour(make_contest, teacher_client):
    ambiguous_time = datetime(2030, 11, 3, 6, 30, 15, tzinfo=UTC)  # the second 01:30 in New York
    contest = make_contest(ends_at=ambiguous_time, freeze_at=ambiguous_time)
    teacher_client.cookies["zone"] = "America/New_York"
    assert 'name="initial-ends_at" value="2030-11-03T01:30"' in get_html(
        teacher_client, build_url("activity-settings", contest)
    )
    post_settings(teacher_client, contest)
    assert contest.ends_at == contest.freeze_at == ambiguous_time


def test_save_settings_rejects_deadline_with_out_of_range_year(make_homework, teacher_client):
    homework = make_homework(late_days=2)
    teacher_client.cookies["zone"] = "America/New_York"
    form = get_settings_form_data(teacher_client, homework) | {"ends_at": "9999-12-31T23:59"}
    assert (
        "Enter a year from"
        in teacher_client.post(build_url("activity-settings", homework), form).text
    )


def test_save_settings_rejects_unknown_time_zone(make_homework, teacher_client):
    activity = make_homework()
    form = get_settings_form_data(teacher_client, activity) | {"time_zone": "Mars/Olympus"}
    assert (
        "time_zone"
        in teacher_client.post(build_url("activity-settings", activity), form)
        .context["form"]
        .errors
    )


def test_save_settings_keeps_time_zone_when_viewer_has_another(make_homework, teacher_client):
    activity = make_homework(time_zone="America/New_York")
    teacher_client.cookies["zone"] = "Asia/Tokyo"
    post_settings(teacher_client, activity)
    assert activity.time_zone == "America/New_York"


def test_create_form_defaults_to_viewer_time_zone(make_homework, course, teacher_client):
    form = get_settings_form_data(teacher_client, make_homework()) | {"title": "New"}
    del form["time_zone"]
    teacher_client.cookies["zone"] = "Europe/Berlin"
    teacher_client.post(build_url("activity-create", course, "homework"), form)
    assert course.activities.get(title="New").time_zone == "Europe/Berlin"


def test_create_form_defaults_to_current_time(course, teacher_client):
    page = get_html(teacher_client, build_url("activity-create", course, "homework"))
    assert f'name="starts_at" value="{format_datetime_input(timezone.now())}"' in page


def test_invalid_form_links_to_invalid_field(make_contest, teacher_client):
    contest = make_contest()
    form = get_settings_form_data(teacher_client, contest) | {
        "freeze_at": format_datetime_input(contest.ends_at + HOUR)
    }
    assert (
        'href="#id_freeze_at"'
        in teacher_client.post(build_url("activity-settings", contest), form).text
    )


HOMEWORK_FORM = {
    **{"title": "Week 1", "starts_at": "2030-07-01T09:00", "ends_at": "2030-07-08T09:00"},
    **{"scoring_rule": "best", "late_days": 0, "late_penalty_percent": 0},
    **{"max_paper_attempts": 1, "weight": 1},
}


@pytest.mark.parametrize(
    ("ends_at", "expected_error"),
    [("9999-12-31T23:59", "Enter a year from"), ("2030-06-01T00:00", "after the start")],
)
def test_create_form_rejects_invalid_end_time(course, teacher_client, ends_at, expected_error):
    teacher_client.cookies["zone"] = "Asia/Tokyo"
    url = build_url("activity-create", course, "homework")
    assert expected_error in teacher_client.post(url, HOMEWORK_FORM | {"ends_at": ends_at}).text


def test_times_are_parsed_and_displayed_in_viewer_time_zone(course, teacher_client, student_client):
    teacher_client.cookies["zone"] = "Asia/Tokyo"
    teacher_client.post(build_url("activity-create", course, "homework"), HOMEWORK_FORM)
    homework = Activity.objects.get()
    assert homework.ends_at.isoformat() == "2030-07-08T00:00:00+00:00"
    assert "2030-07-08 09:00 JST" in get_html(teacher_client, "/admin/contests/activity/")
    Activity.objects.update(is_published=True)
    student_client.cookies["zone"] = "America/New_York"
    assert "2030-07-07 20:00 EDT" in get_html(student_client, homework.get_absolute_url())
    student_client.cookies["zone"] = "../nowhere"
    assert "2030-07-08 00:00 UTC" in get_html(student_client, homework.get_absolute_url())
