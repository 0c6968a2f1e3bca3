import pytest
from django.utils import timezone

from tests.contests.conftest import advance_time, course, make_exam, make_homework, paper, problem
from tests.factories.contests import DAY, create_judged_submission
from tests.objective.conftest import make_paper, student_client, teacher_client

__all__ = [
    "advance_time",
    "course",
    "make_exam",
    "make_homework",
    "make_paper",
    "paper",
    "problem",
    "student_client",
    "teacher_client",
]


@pytest.fixture
def graded_homework(course, make_homework, student, classmate, problem, make_problem, advance_time):
    """Return the first of three homework assignments that weigh 1, 3 and 1. The last is open."""
    first_homework, second_problem = make_homework(title="=One"), make_problem()
    second_homework = make_homework(second_problem, title="Two", weight=3)
    make_homework(make_problem(), title="Three", ends_at=timezone.now() + DAY)
    create_judged_submission(student, problem, first_homework, "AC")
    create_judged_submission(student, second_problem, second_homework, "WA", 6000)
    create_judged_submission(classmate, second_problem, second_homework, "WA", 5000)
    course.enrollments.filter(user=student).update(student_number="007")
    advance_time(hours=3)
    return first_homework
