"""An exam on a real server. The module-level functions run in `start_site_process`."""

import io
import time
import uuid
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.test import Client
from django.utils import timezone

from accounts.models import User
from contests.models import Activity, ProblemScore
from contests.services.activities import save_activity
from contests.services.participation_overrides import set_extension
from courses.services.courses import create_course
from courses.services.enrollments import join_course
from objective.models import Paper
from objective.services.attempts import start_attempt
from problems.models import Problem
from problems.services.imports import import_problem
from tests.factories.contests import create_activity, join_activity
from tests.factories.papers import QUESTIONS, get_question_ids, load_questions
from tests.factories.sum_problem import build_tests_zip

_held_transaction = ExitStack()


@dataclass
class LiveExam:
    """Problem A adds two numbers and B is a paper. One student has started both."""

    activity_id: int
    url: str
    attempt_url: str
    problem_id: str
    question_ids: list
    paper_revision: int
    student_session: str
    teacher_session: str


def create_exam(kind="exam", **settings):
    suffix = uuid.uuid4().hex[:8]
    teacher = User.objects.create_user(f"teacher-{suffix}", is_staff=True, is_superuser=True)
    student = User.objects.create_user(f"student-{suffix}")
    course = create_course("Algorithms", teacher=teacher)
    join_course(student, course.join_code)
    problem = Problem(title="Sums", owner=teacher, visibility="private")
    import_problem(problem, io.BytesIO(build_tests_zip()), samples=(1,))
    paper = Paper(title="Quiz", owner=teacher, visibility="private")
    paper.save()
    load_questions(paper, QUESTIONS)
    activity = create_activity(kind, course, [problem, paper], author=teacher, **settings)
    join_activity(activity, student)
    attempt = start_attempt(student, paper, activity.contest_id)
    return LiveExam(
        activity.pk,
        activity.get_absolute_url(),
        attempt.get_absolute_url(),
        problem.display_id,
        get_question_ids(paper),
        attempt.version.revision,
        _create_session(student),
        _create_session(teacher),
    )


def set_deadline(exam, delay_s):
    """Return the new deadline in Unix time."""
    activity = Activity.objects.get(pk=exam.activity_id)
    activity.ends_at = timezone.now() + timedelta(seconds=delay_s)
    save_activity(activity, author=activity.creator)
    return activity.ends_at.timestamp()


def add_extra_time(exam):
    activity = Activity.objects.get(pk=exam.activity_id)
    set_extension(activity.participations.get(), extra_minutes=10, author=activity.creator)


def get_points(exam):
    """Return the student's points by problem label."""
    scores = ProblemScore.objects.filter(
        activity_problem__activity=exam.activity_id, is_public=False, pending_count=0
    )
    return {
        label: points / 100
        for label, points in scores.values_list("activity_problem__label", "points")
    }


def sleep_until(unix_time):
    time.sleep(max(0, unix_time - time.time()))


@contextmanager
def hold_write_lock(site_process):
    site_process.submit(_acquire_write_lock).result()
    try:
        yield
    finally:
        site_process.submit(_release_write_lock).result()


def _acquire_write_lock():
    _held_transaction.enter_context(transaction.atomic())


def _release_write_lock():
    _held_transaction.close()


def _create_session(user):
    client = Client()
    client.force_login(user)
    return client.cookies["sessionid"].value
