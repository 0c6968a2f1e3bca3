"""Generate the site unless it is cached, and select its slowest cases."""

import math
from datetime import timedelta
from typing import Any
from urllib.parse import quote

from django.db.models import QuerySet
from knox.models import AuthToken

from accounts.models import User
from bench.seeding.manifest import SeedManifest
from bench.seeding.sessions import create_session_headers
from bench.site.contest import seed_contest
from bench.site.dataset import NOUNS, SETTER_USERNAME, STUDENT_USERNAME, generate_dataset
from common.environment import get_env_string
from common.pagination import PAGE_SIZE
from judging.models import ProblemStats, Submission, UserStats
from neuro_oj.bootstrap import initialize_site
from problems.models import Problem, Tag


def seed_site(scale: float) -> SeedManifest:
    initialize_site()
    if not Submission.objects.exists():
        generate_dataset(scale)
    admin = User.objects.get(is_superuser=True)
    admin.set_password(get_env_string("NOJ_ADMIN_PASSWORD"))  # each run has its own
    admin.save()
    return _build_manifest()


def _build_manifest() -> SeedManifest:
    student = User.objects.get(username=STUDENT_USERNAME)
    problem = ProblemStats.objects.latest("solver_count").problem
    contest, browsers = seed_contest()
    own_submissions, newest = (
        Submission.objects.filter(user=student),
        Submission.objects.latest("pk"),
    )
    return SeedManifest(
        summary=(
            f"{Problem.objects.count():,} problems, {User.objects.count():,} users and "
            f"{newest.pk:,} submissions. The student has {own_submissions.count():,} submissions; "
            f"the problem has {problem.solves.count():,} solvers."
        ),
        headers={
            "student": create_session_headers(student),
            "setter": create_session_headers(User.objects.get(username=SETTER_USERNAME)),
            "admin": create_session_headers(User.objects.get(is_superuser=True)),
            "api": {"Authorization": f"Bearer {AuthToken.objects.create(student)[1]}"},
        },
        browsers=browsers,
        url_parameters={
            "contest": str(contest.uuid),
            "problem": problem.display_id,
            "submission": str(own_submissions.filter(verdict="WA")[0].uuid),
            "student": STUDENT_USERNAME,
            "tag": Tag.objects.filter(kind=Tag.Kind.PROBLEM).latest("problem_count").pk,
            "word": NOUNS[0].lower(),
            "last_week": quote(str(newest.created_at - timedelta(weeks=1))),
            "middle_submission": newest.pk // 2,
            "middle_of_problems": _get_middle_page(Problem.objects.all()),
            "middle_of_own": _get_middle_page(own_submissions),
            "middle_of_ranking": _get_middle_page(UserStats.objects.all()),
            "middle_of_solves": _get_middle_page(problem.solves.all()),
        },
    )


def _get_middle_page(rows: QuerySet[Any]) -> int:
    """The middle page is the slowest, since pages are read from the nearer end."""
    return math.ceil(rows.count() / PAGE_SIZE / 2)
