from datetime import timedelta

from django.utils import timezone

from judging.models import Submission
from judging.results import JudgementResult
from judging.selectors.queue import list_unfinished_judgements
from judging.services.queue import enqueue_submission, finish_judgement
from judging.services.submissions import create_submission
from tests.factories.sum_problem import ACCEPTED_CODE


def submit_python(user, problem, code=ACCEPTED_CODE):
    return create_submission(user, problem, language="python3", code=code)


def insert_submission(user, problem, verdict=None, has_error=False, **fields):
    """Enqueue a submission without validation, and finish it with `verdict` if one is given."""
    submission = Submission.objects.create(user=user, problem=problem, language="c", **fields)
    enqueue_submission(submission)
    if verdict:
        judgement = submission.current_judgement
        judgement.started_at = timezone.now()
        finish_judgement(judgement, JudgementResult(verdict, has_error=has_error, time_ms=5))
    return submission


def fetch_judgement(submission):
    """Return the current judgement as it is in the database."""
    return Submission.all_objects.get(pk=submission.pk).current_judgement


def expire_leases(age=timedelta(seconds=1)):
    """Make every unfinished judgement claimable since `age` ago."""
    list_unfinished_judgements().update(claimable_at=timezone.now() - age)
