import pytest

from courses.services.courses import create_course
from tests.contests.conftest import advance_time, course, make_exam, make_homework, paper, problem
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
def other_course(other_setter):
    return create_course("Other course", teacher=other_setter)


@pytest.fixture
def other_teacher_client(make_client, other_setter):
    return make_client(other_setter)
