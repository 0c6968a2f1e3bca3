from django.http import Http404

from accounts.models import Viewer
from objective.models import PaperVersion, Question
from problems.models import Problem
from problems.selectors.problems import get_editable_problem, get_visible_problem


def get_visible_paper_or_404(user: Viewer, reference: str) -> Problem:
    return _require_paper(get_visible_problem(user, reference))


def get_editable_paper_or_404(user: Viewer, reference: str) -> Problem:
    return _require_paper(get_editable_problem(user, reference))


def _require_paper(problem: Problem) -> Problem:
    if not problem.is_paper:
        raise Http404
    return problem


def list_submitted_versions(paper: Problem) -> list[PaperVersion]:
    """Return the versions that have a submitted attempt, newest first."""
    version_ids = paper.attempts.submitted().values("version")
    return list(paper.paper_versions.filter(pk__in=version_ids).order_by("-revision"))


def get_question_number(question: Question) -> int:
    return question.paper.questions.filter(sort_order__lte=question.sort_order).count()
