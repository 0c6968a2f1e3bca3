from collections.abc import Collection
from typing import Any

from django.dispatch import receiver

from contests.services.language_retry import retry_after_compile_error
from contests.services.scores import (
    recompute_scores_for_contest_id,
    recompute_scores_for_submissions,
)
from contests.services.shared_attempts import share_attempts
from judging.models import Judgement
from judging.signals import judgement_finished, submission_results_changed
from objective.signals import attempts_scored


@receiver(submission_results_changed)
def recompute_submission_scores(submission_ids: Collection[int], **kwargs: Any) -> None:
    recompute_scores_for_submissions(submission_ids)


@receiver(judgement_finished)
def retry_in_detected_language(judgement: Judgement, **kwargs: Any) -> None:
    retry_after_compile_error(judgement)


@receiver(attempts_scored)
def share_scored_attempts(contest_id: str, user_ids: list[int], **kwargs: Any) -> None:
    share_attempts(contest_id, user_ids)


@receiver(attempts_scored)
def recompute_attempt_scores(contest_id: str, user_ids: list[int], **kwargs: Any) -> None:
    recompute_scores_for_contest_id(contest_id, user_ids)
