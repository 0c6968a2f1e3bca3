"""The largest request body that each route accepts from each user.

A limit function takes the user and the route's URL parameters. It returns a byte count, or raises
`PermissionDenied` or `Http404` if the view would reject the user anyway.
"""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.urls import ResolverMatch
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.policies import is_setter
from common.spreadsheets.readers import MAX_SPREADSHEET_MB
from courses.models import AccessLevel, Course, Enrollment
from hacks.models import MAX_INPUT_BYTES as MAX_HACK_INPUT_BYTES
from problems import packages
from problems.models import EvaluationSettings, Problem
from problems.packages import limits
from problems.packages.limits import MIB
from problems.packages.output_zip import MAX_OUTPUT_ZIP_MB
from problems.selectors.problems import get_editable_problem, get_visible_problem
from problems.services.image_encoding import MAX_IMAGE_MB

type GetLimit = Callable[..., int]

DEFAULT_BODY_BYTES = 1 * MIB
TEXT_BODY_BYTES = 5 * MIB // 2  # Django's DATA_UPLOAD_MAX_MEMORY_SIZE

# Routes are identified by view name, or by pattern if they have no name.
# These accept text whose character limit can exceed DEFAULT_BODY_BYTES once it is encoded.
TEXT_ROUTES = {
    *("api/v1/problems", "api-problem-detail", "api-attempt-create", "attempt-answers"),
    *("activity-draft-save", "activity-submission-retry"),
    *("api-question-list", "api/v1/problems/<str:id>/questions/<uuid:qid>"),
    *("activity-create", "contest-create", "activity-settings"),
    *("admin:problems_problem_preview", "admin:objective_paper_preview"),
    *("admin:objective_paper_add", "admin:objective_paper_change"),
    *("admin:objective_paper_add_question", "admin:objective_paper_question"),
}


def _allow_any_user(file_bytes: int) -> GetLimit:
    return lambda user, **parameters: file_bytes


def _allow_staff(file_bytes: int) -> GetLimit:
    def get_limit(user: User, **parameters: Any) -> int:
        if not user.is_staff:
            raise PermissionDenied
        return file_bytes

    return get_limit


def _get_package_limit(user: User) -> int:
    if not is_setter(user):
        raise PermissionDenied(_("Only setters may use this route."))
    return packages.MAX_UPLOAD_BYTES


def _get_roster_limit(user: User, uuid: UUID) -> int:
    course = Course.objects.filter(uuid=uuid).first()
    if course is None or Enrollment.get_access_level(user, course.pk) < AccessLevel.MANAGER:
        raise PermissionDenied
    return MAX_SPREADSHEET_MB * MIB


def _get_test_data_limit(user: User, id: str) -> int:
    get_editable_problem(user, id)
    return _get_package_limit(user)


def _get_zip_limit(user: User, size_limit_mb: int | None, owner_id: int) -> int:
    file_bytes = (size_limit_mb or 0) * MIB
    # Any student can import a private bundle, whose manifest must not raise their own limit.
    if owner_id == user.pk and not is_setter(user):
        return min(file_bytes, limits.MAX_BUNDLE_BYTES)
    return file_bytes


def _get_problem_submission_limit(user: User, reference: str = "", id: str = "") -> int:
    problem = get_visible_problem(user, reference or id)
    return _get_zip_limit(user, problem.zip_size_limit_mb, problem.owner_id)


def _get_any_submission_limit(user: User, **parameters: Any) -> int:
    """Return the largest submission limit of any problem that `user` can see.

    The target problem is named in the request body, which has not been read yet.
    """
    problems = Problem.objects.visible_to(user) | Problem.objects.editable_by(user)
    evaluations = EvaluationSettings.objects.filter(
        problem__in=problems, submission_mode=EvaluationSettings.Mode.ARTIFACT
    ).values_list("artifact_max_size_mb", "problem__owner")
    file_limits = [
        _get_zip_limit(
            user, EvaluationSettings(artifact_max_size_mb=size_mb).artifact_size_limit_mb, owner_id
        )
        for size_mb, owner_id in evaluations.distinct()
    ]
    if problems.filter(version__test_summary__is_output_only=True).exists():
        file_limits.append(MAX_OUTPUT_ZIP_MB * MIB)
    return max(file_limits, default=0)


# The size of the files in a multipart body. Its other fields may add TEXT_BODY_BYTES.
UPLOAD_ROUTES: dict[str, GetLimit] = {
    "submission-create": _get_problem_submission_limit,
    "api-test-run-create": _get_problem_submission_limit,
    "api/v1/submissions": _get_any_submission_limit,
    "api-contest-submit": _get_any_submission_limit,
    "problem-hack-target-detail": _allow_any_user(MAX_HACK_INPUT_BYTES),
    "contest-hack-target-detail": _allow_any_user(MAX_HACK_INPUT_BYTES),
    "api/v1/problems/import-bundle": _allow_any_user(limits.MAX_BUNDLE_BYTES),
    "api/v1/problems/import": _get_package_limit,
    "api/v1/problems/<str:id>/test-data": _get_test_data_limit,
    "admin:problems_problem_import": _get_package_limit,
    "admin:problems_problem_add": _allow_staff(packages.MAX_UPLOAD_BYTES),
    "admin:problems_problem_change": _allow_staff(packages.MAX_UPLOAD_BYTES),
    "admin:problems_problem_save_files": _allow_staff(packages.MAX_UPLOAD_BYTES),
    "admin:problems_problem_upload_image": _allow_staff(MAX_IMAGE_MB * MIB),
    "admin:objective_paper_upload_image": _allow_staff(MAX_IMAGE_MB * MIB),
    "admin:objective_paper_questions": _allow_staff(MAX_SPREADSHEET_MB * MIB),
    "roster-import": _get_roster_limit,
}


def get_route_key(match: ResolverMatch) -> str:
    return match.view_name if match.url_name else match.route


def has_custom_limit(match: ResolverMatch) -> bool:
    key = get_route_key(match)
    return key in UPLOAD_ROUTES or key in TEXT_ROUTES


def get_file_limit(match: ResolverMatch, user: User) -> int:
    """Return the number of bytes of files that `user` may upload to the route."""
    get_limit = UPLOAD_ROUTES.get(get_route_key(match))
    return get_limit(user, **match.kwargs) if get_limit else 0
