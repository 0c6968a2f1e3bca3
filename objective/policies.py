"""Decides how much of a submitted attempt a user may see, on pages and in the API."""

from collections.abc import Iterable

from django.utils import timezone

from accounts.models import Viewer
from problems.models import Problem

from .extensions import ANY_CONTEST_ID, PRACTICE_CONTEST_ID, AttemptVisibility, get_attempt_policy
from .models import PaperSettings


class AttemptVisibilityResolver:
    """Covers all of `paper_ids` in a fixed number of queries.

    It assumes that `user` may read the attempts; see `AttemptQuerySet.readable_by`.
    """

    def __init__(self, user: Viewer, paper_ids: Iterable[int]) -> None:
        paper_ids = list(paper_ids)
        papers = Problem.objects.filter(pk__in=paper_ids)
        public_papers = papers.filter(visibility=Problem.Visibility.PUBLIC)
        self._editable_ids = set(papers.editable_by(user).values_list("pk", flat=True))
        self._public_ids = set(public_papers.values_list("pk", flat=True))
        self._settings_by_paper_id = {
            paper_settings.paper_id: paper_settings
            for paper_settings in PaperSettings.objects.filter(paper__in=paper_ids)
        }
        self._max_visibility = get_attempt_policy().get_max_visibility(user, paper_ids)

    def get_visibility(
        self, paper_id: int, contest_id: str = PRACTICE_CONTEST_ID
    ) -> AttemptVisibility:
        if paper_id in self._editable_ids:
            return AttemptVisibility.ANSWER_KEY
        return min(
            self._get_configured_visibility(paper_id, contest_id),
            self._max_visibility.get((paper_id, contest_id), AttemptVisibility.ANSWER_KEY),
            self._max_visibility.get((paper_id, ANY_CONTEST_ID), AttemptVisibility.ANSWER_KEY),
        )

    def _get_configured_visibility(self, paper_id: int, contest_id: str) -> AttemptVisibility:
        paper_settings = self._settings_by_paper_id.get(paper_id) or PaperSettings()
        if not paper_settings.is_key_released_at(timezone.now()):
            if contest_id or paper_settings.shows_score_early:
                return AttemptVisibility.SCORE
            return AttemptVisibility.ANSWERS
        if contest_id or paper_id in self._public_ids:
            return AttemptVisibility.ANSWER_KEY
        return AttemptVisibility.CORRECTNESS


def get_attempt_visibility(
    user: Viewer, paper: Problem, contest_id: str = PRACTICE_CONTEST_ID
) -> AttemptVisibility:
    return AttemptVisibilityResolver(user, [paper.pk]).get_visibility(paper.pk, contest_id)
