from datetime import UTC, datetime, timedelta

import pytest

from courses.services.courses import create_course
from courses.services.enrollments import join_course
from tests.factories.contests import create_activity
from tests.objective.conftest import make_paper, student_client, teacher_client

__all__ = ["make_paper", "student_client", "teacher_client"]


class DatetimeProxyMeta(type):
    """Makes `isinstance(value, FrozenDatetime)` true for every real datetime."""

    def __instancecheck__(cls, value):
        return isinstance(value, datetime)


@pytest.fixture(autouse=True)
def advance_time(monkeypatch, settings):
    """Freeze `timezone.now()`. It changes only by a call such as `advance_time(minutes=5)`."""
    settings.SUBMISSIONS_PER_MINUTE = 0

    class FrozenDatetime(datetime, metaclass=DatetimeProxyMeta):
        current_time = datetime.now(UTC).replace(second=0, microsecond=0)

        @classmethod
        def now(cls, tz=None):
            return cls.current_time

    def advance_frozen_time(**duration):
        FrozenDatetime.current_time += timedelta(**duration)

    monkeypatch.setattr("django.utils.timezone.datetime", FrozenDatetime)
    return advance_frozen_time


@pytest.fixture
def course(setter, student, classmate):
    course = create_course("Algorithms", teacher=setter)
    for user in (student, classmate):
        join_course(user, course.join_code)
    return course


@pytest.fixture
def problem(make_problem):
    return make_problem(visibility="private")


@pytest.fixture
def paper(make_paper):
    return make_paper(visibility="private")


@pytest.fixture
def make_homework(course, setter, problem):
    return lambda *problems, **settings: create_activity(
        "homework", course, problems or [problem], author=setter, **settings
    )


@pytest.fixture
def make_exam(course, setter, problem, paper):
    return lambda *problems, **settings: create_activity(
        "exam", course, problems or [problem, paper], author=setter, **settings
    )


@pytest.fixture
def make_contest(setter, problem):
    return lambda *problems, **settings: create_activity(
        "contest", None, problems or [problem], author=setter, **settings
    )
