"""Seed a long contest whose 1,000 participants each have a submission that stays pending."""

from datetime import timedelta

from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.db import transaction
from django.utils import timezone

from accounts.models import User
from contests.models import Activity, ActivitySubmission
from contests.services.activities import build_activity, save_activity, set_published
from contests.services.activity_problems import add_problems
from contests.services.scheduling import create_participations, reschedule_activity
from judging.models import Submission
from judging.selectors.queue import list_unfinished_judgements
from judging.services.queue import enqueue_submission
from problems.models import Problem

BROWSER_COUNT, PROBLEM_COUNT = 1000, 12
YEAR = timedelta(days=365)


@transaction.atomic
def seed_contest() -> tuple[Activity, list[tuple[str, str]]]:
    """Return the contest, and each student's session cookie and submission UUID."""
    if not Activity.objects.exists():
        students = list(User.objects.filter(is_staff=False).order_by("-pk")[:BROWSER_COUNT])
        _create_contest(students)
        _create_pending_submissions(students)
    pending_submissions = Submission.objects.filter(verdict="").select_related("user")
    return Activity.objects.get(), [
        (_create_session_cookie(submission.user), str(submission.uuid))
        for submission in pending_submissions
    ]


def _create_contest(students: list[User]) -> None:
    admin, now = User.objects.get(is_superuser=True), timezone.now()
    contest = build_activity(Activity.Kind.CONTEST, None)
    vars(contest).update(title="Long round", starts_at=now - YEAR / 2, ends_at=now + YEAR / 2)
    save_activity(contest, author=admin)
    problems = Problem.objects.filter(visibility="public")[:PROBLEM_COUNT]
    add_problems(contest, [problem.display_id for problem in problems], author=admin)
    set_published(contest, True, author=admin)
    create_participations(contest, [student.pk for student in students])
    participation_ids = dict(contest.participations.values_list("user", "pk"))
    activity_problem_ids = dict(contest.activity_problems.values_list("problem", "pk"))
    submissions = Submission.objects.filter(
        user__in=participation_ids,
        problem__in=activity_problem_ids,
        created_at__gte=contest.starts_at,
    )
    ActivitySubmission.objects.bulk_create(
        ActivitySubmission(
            submission_id=pk,
            participation_id=participation_ids[user],
            activity_problem_id=activity_problem_ids[problem],
        )
        for pk, user, problem in submissions.values_list("pk", "user", "problem")
    )
    reschedule_activity(contest)


def _create_pending_submissions(students: list[User]) -> None:
    problem = Problem.objects.filter(visibility="public").latest("pk")
    for student in students:
        enqueue_submission(Submission.objects.create(user=student, problem=problem, language="cpp"))
    list_unfinished_judgements().update(claimable_at=timezone.now() + 10 * YEAR)


def _create_session_cookie(user: User) -> str:
    session = SessionStore()
    session[auth.SESSION_KEY] = str(user.pk)
    session[auth.BACKEND_SESSION_KEY] = settings.AUTHENTICATION_BACKENDS[0]
    session[auth.HASH_SESSION_KEY] = user.get_session_auth_hash()
    session.create()
    return f"{settings.SESSION_COOKIE_NAME}={session.session_key}"
