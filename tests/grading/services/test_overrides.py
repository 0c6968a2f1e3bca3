"""An override keeps applying, but a later submission that scores higher is reported."""

import pytest

from grading.services.overrides import set_grade_override
from tests.factories.contests import create_judged_submission, get_total_points
from tests.support.pages import build_url, get_html


@pytest.fixture
def override_grade(student, setter, advance_time):
    def save_override(activity, points):
        participation = activity.participations.get(user=student)
        activity_problem = activity.activity_problems.get()
        set_grade_override(
            participation, activity_problem, points=100 * points, comment="Oral", author=setter
        )
        advance_time(minutes=1)

    return save_override


def get_better_points(activity):
    return activity.activity_problems.get().scores.get(is_public=False).better_points


def test_better_submission_is_reported_to_teacher_and_student(
    make_homework, course, problem, student, teacher_client, student_client, override_grade
):
    homework = make_homework()
    override_grade(homework, 40)
    create_judged_submission(student, problem, homework, "AC")
    assert get_total_points(homework, student) == 40
    assert "40.0 ↑" in get_html(teacher_client, build_url("gradebook", course))
    assert "40 ✎ ↑100" in get_html(teacher_client, build_url("activity-grades", homework))
    participant_url = build_url("participant-grades", homework, student.pk)
    assert "A later submission to A scores 100" in get_html(teacher_client, participant_url)
    assert "scores 100" in get_html(student_client, homework.get_absolute_url())
    assert "Later submission not counted" in get_html(student_client, course.get_absolute_url())


@pytest.mark.parametrize(
    ("earlier_credit", "later_credit", "expected_points"),
    [(10_000, 3000, None), (0, 4000, None), (0, 4100, 4100), (10_000, 10_000, 10_000)],
)
def test_better_points_are_set_only_when_later_submission_beats_override(
    make_homework, problem, student, override_grade, earlier_credit, later_credit, expected_points
):
    homework = make_homework()
    create_judged_submission(student, problem, homework, "WA", earlier_credit)
    override_grade(homework, 40)
    create_judged_submission(student, problem, homework, "WA", later_credit)
    assert get_better_points(homework) == expected_points


def test_set_grade_override_clears_better_points(make_homework, problem, student, override_grade):
    homework = make_homework()
    override_grade(homework, 40)
    create_judged_submission(student, problem, homework, "AC")
    override_grade(homework, 40)
    assert get_better_points(homework) is None


def test_better_submission_is_not_reported_to_student_while_verdicts_are_hidden(
    make_homework, course, problem, student, student_client, override_grade
):
    homework = make_homework(shows_verdicts=False)
    override_grade(homework, 40)
    create_judged_submission(student, problem, homework, "AC")
    assert get_better_points(homework) == 10_000
    assert "scores 100" not in get_html(student_client, homework.get_absolute_url())
    assert "Later submission" not in get_html(student_client, course.get_absolute_url())
