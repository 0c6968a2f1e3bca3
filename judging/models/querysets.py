from typing import TYPE_CHECKING, Self

from django.db import models

from accounts.models import Viewer
from judging.engine.verdicts import Verdict
from judging.extensions import get_submission_policy
from problems.models import Problem, ProblemVersion

if TYPE_CHECKING:
    from .submissions import Submission  # noqa: F401 - named in a string below

SUMMARY_FIELDS = ("state", "verdict", "has_error", "score", "credit", "time_ms", "memory_kb")


class SubmissionQuerySet(models.QuerySet["Submission"]):
    def submitted_by(self, user: Viewer) -> Self:
        """Exclude the submissions whose results are still hidden from `user`."""
        if not user.is_authenticated:
            return self.none()
        return self.filter(get_submission_policy().get_own_submissions_filter(user))

    def has_solved(self, user: Viewer, problem: Problem) -> bool:
        """Ignore hidden results, which the return value would reveal."""
        own = self.submitted_by(user)
        return own.filter(problem=problem, judgement__verdict=Verdict.AC).exists()

    def readable_by(self, user: Viewer) -> Self:
        """Keep the submissions by `user`, by their students, and to problems that they can edit."""
        if not user.is_authenticated:
            return self.none()
        readable = self.filter(get_submission_policy().get_readable_filter(user))
        if not user.is_staff:
            return readable
        return readable | self.filter(problem__in=Problem.objects.editable_by(user))

    def with_details(self) -> Self:
        """Load the related rows that one submission's page needs."""
        return self.select_related("problem__version", "judgement__version").defer(
            *("problem__statement", "problem__statement_html"),
            *(f"problem__version__{name}" for name in ProblemVersion.LARGE_FIELDS),
            *(f"judgement__version__{name}" for name in ProblemVersion.LARGE_FIELDS),
        )

    def with_summaries(self) -> Self:
        """Load only the fields that a list shows."""
        return self.select_related("problem", "judgement").only(
            *("uuid", "user", "language", "file_name", "created_at"),
            *(f"problem__{name}" for name in ("uuid", "type", "number", "title")),
            *(f"judgement__{name}" for name in SUMMARY_FIELDS),
        )
