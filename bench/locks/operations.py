"""Time the transactions of large operations on rejudges, contests, courses and problems."""

import gc
import json
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any
from unittest import mock

from django.db import connection, transaction
from django.utils import timezone

from accounts.models import User
from accounts.services.users import delete_user
from bench.locks.papers import measure_papers
from bench.locks.problems import measure_problem_editing
from bench.report import print_progress
from bench.seeding.contests import seed_site
from common.db import batching
from contests.models import Activity
from contests.services.activities import (
    build_activity,
    delete_activity,
    end_activity,
    release_results,
    save_activity,
)
from courses.models import Course, Enrollment
from courses.policies import get_resettable_enrollments
from courses.services.enrollments import enroll_students, join_course
from courses.services.passwords import reset_passwords
from judging.models import Rejudge, Submission
from judging.services.rejudges import apply_rejudge, cancel_rejudge, start_rejudge
from problems.models import Problem
from problems.services.deletion import delete_problem

REJUDGE_SIZE = 20_000
WRITE_KEYWORDS = ("INSERT", "UPDATE", "DELETE")


class LockTimer:
    def __init__(self) -> None:
        self.results: dict[str, tuple[float, float]] = {}  # the longest hold and the total
        self._holds_s: list[float] = []
        self._locked_at = 0.0
        self._set_autocommit = connection.set_autocommit

    @contextmanager
    def measure(self, name: str) -> Iterator[None]:
        self._holds_s, started_at = [], time.perf_counter()
        with (
            mock.patch.object(connection, "set_autocommit", self._measure_transaction),
            connection.execute_wrapper(self._measure_statement),
        ):
            yield
        self.results[name] = max(self._holds_s), time.perf_counter() - started_at
        print_progress(
            f"{name}: {1000 * max(self._holds_s):.0f} ms of {self.results[name][1]:.1f} s"
        )

    def _measure_transaction(self, autocommit: bool, **options: Any) -> None:
        if autocommit:  # after the commit, but before its callbacks
            self._holds_s.append(time.perf_counter() - self._locked_at)
        self._locked_at = time.perf_counter()
        self._set_autocommit(autocommit, **options)

    def _measure_statement(self, execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
        started_at = time.perf_counter()
        result = execute(sql, *arguments)
        if sql.startswith(WRITE_KEYWORDS):
            self._holds_s.append(time.perf_counter() - started_at)
        return result


def main(scale: float) -> None:
    batching.CALLER_TIMEOUT_S = math.inf  # there is no worker
    manifest = seed_site(scale)
    if connection.vendor == "postgresql":  # autovacuum would have done it on a real site
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")
    gc.freeze()  # as the web process and the worker do
    timer, admin = LockTimer(), User.objects.get(is_superuser=True)
    contest = Activity.objects.get(uuid=str(manifest.url_parameters["contest"]))
    course = Course.objects.get(uuid=str(manifest.url_parameters["course"]))
    _measure_rejudge(timer, admin, round(REJUDGE_SIZE * scale))
    _measure_contest(timer, admin, contest)
    _measure_course(timer, admin, course)
    _measure_problem(timer, admin, Problem.objects.latest("pk"))
    measure_papers(timer, admin, scale)
    measure_problem_editing(timer.measure, admin, scale)
    print(json.dumps(timer.results))


def _measure_rejudge(timer: LockTimer, admin: User, size: int) -> None:
    submissions = Submission.objects.filter(pk__lte=size)
    with timer.measure(f"Start a rejudge of {size:,}"):
        rejudge = start_rejudge(submissions, author=admin, subject="cancelled")
    with timer.measure("Cancel it"):
        cancel_rejudge(rejudge)
    start_rejudge(submissions, author=admin, subject="applied")
    rejudge = Rejudge.objects.get(subject="applied")
    result = {"verdict": "AC", "score": 10_000, "credit": 10_000, "time_ms": 2}
    rejudge.judgements.update(state="done", claimable_at=None, **result)
    with timer.measure("Apply it"):
        apply_rejudge(rejudge)


def _measure_contest(timer: LockTimer, admin: User, contest: Activity) -> None:
    contest.ends_at += timedelta(minutes=10)
    with timer.measure(f"Extend a contest of {contest.participations.count():,}"):
        save_activity(contest, author=admin)
    with timer.measure("End it now"):
        end_activity(contest, author=admin)
    with timer.measure("Release its results"):
        release_results(contest, author=admin)


def _measure_course(timer: LockTimer, admin: User, course: Course) -> None:
    first, *others = User.objects.filter(is_superuser=False).exclude(
        pk__in=course.enrollments.values("user")
    )
    with timer.measure(f"Join a course with {course.activities.count()} activities"):
        join_course(first, course.join_code or "")
    with timer.measure("Enroll 200 in it"), transaction.atomic():
        enroll_students(course, [Enrollment(user=user) for user in others[:200]])
    Enrollment.objects.bulk_create(Enrollment(course=course, user=user) for user in others[200:])
    homework = build_activity(Activity.Kind.HOMEWORK, course)
    homework.starts_at, homework.ends_at = timezone.now(), timezone.now() + timedelta(days=1)
    with timer.measure("Create homework for it"):
        save_activity(homework, author=admin)
    with timer.measure("Delete that homework"):
        delete_activity(homework, author=admin)
    enrollment_ids = list(get_resettable_enrollments(course, admin).values_list("pk", flat=True))
    with timer.measure(f"Reset {len(enrollment_ids):,} passwords"):
        reset_passwords(course, enrollment_ids, author=admin)


def _measure_problem(timer: LockTimer, admin: User, problem: Problem) -> None:
    problem.visibility = Problem.Visibility.PUBLIC
    with timer.measure(f"Publish a problem with {problem.solves.count():,} solvers"):
        problem.save()
    user = User.objects.filter(is_superuser=False).earliest("pk")
    Submission.objects.filter(pk__lte=REJUDGE_SIZE // 10).update(user=user)
    with timer.measure(f"Delete a user with {user.submissions.count():,} submissions"):
        delete_user(user)
    unused = Problem.objects.create(title="Unused", owner=admin)
    problem.submissions.update(problem=unused)
    with timer.measure(f"Delete a problem with {unused.submissions.count():,} submissions"):
        delete_problem(unused)
