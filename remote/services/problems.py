"""Creates and updates the local copy of a remote problem."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from common.markdown.cache import prerender_markdown
from problems.judging_options import MEMORY_LIMIT_RANGE_MB, TIME_LIMIT_RANGE_MS
from problems.models import Problem
from remote.exceptions import RemoteJudgeError, RemoteNotFoundError
from remote.models import RemoteProblem, RemoteSite
from remote.protocols.interface import RemoteProblemData


def save_remote_problem(remote_problem: RemoteProblem, *, user: User, copy_statement: bool) -> None:
    """Save `remote_problem`, and create its `Problem`, owned by `user`, if it has none.

    This sends requests to the site, so call it outside any transaction.
    """
    data = _fetch_problem(remote_problem.site, remote_problem.remote_id)
    with prerender_markdown(data.statement), transaction.atomic():
        if remote_problem.problem_id:
            problem = Problem.objects.get(pk=remote_problem.problem_id)
        else:
            problem = Problem(owner=user, kind=Problem.Kind.REMOTE)
        if copy_statement or problem.pk is None:
            _copy_problem_fields(data, problem)
        remote_problem.problem, remote_problem.remote_id = problem, data.id
        remote_problem.languages = dict(data.languages)
        remote_problem.save()


def _fetch_problem(site: RemoteSite, remote_id: str) -> RemoteProblemData:
    try:
        with site.connect() as client:
            data = client.fetch_problem(remote_id)
    except RemoteNotFoundError as error:
        message = _("%(site)s has no problem %(id)s that the bot can see.")
        raise ValidationError(message % {"site": site, "id": remote_id}) from error
    except RemoteJudgeError as error:
        raise ValidationError(f"{site}: {error}") from error
    if not data.languages:
        message = _("%(site)s supports none of this site's languages.")
        raise ValidationError(message % {"site": site})
    return data


def _copy_problem_fields(data: RemoteProblemData, problem: Problem) -> None:
    problem.title, problem.statement = data.title, data.statement
    if data.difficulty in Problem.Difficulty.values:
        problem.difficulty = data.difficulty
    if data.time_limit_ms:
        problem.time_limit_ms = _clamp(data.time_limit_ms, *TIME_LIMIT_RANGE_MS)
    if data.memory_limit_mb:
        problem.memory_limit_mb = _clamp(data.memory_limit_mb, *MEMORY_LIMIT_RANGE_MB)
    problem.full_clean()
    problem.save()


def _clamp(value: int, minimum: int, maximum: int) -> int:
    return min(max(value, minimum), maximum)
