"""Submits a judgement's code to a remote site and polls for the result.

An outage of the site never decides a student's verdict. The judgement returns to the queue with
its remote id, and all workers pause their requests to that site.
"""

import logging
import time
from datetime import timedelta

from django.db.models import F, Q
from django.db.models.functions import Coalesce, Now
from django.utils import timezone

from judging.engine.verdicts import Verdict
from judging.models import Judgement
from judging.selectors.queue import IS_REMOTE
from judging.services.queue import (
    MAX_FAILED_ATTEMPTS,
    claim_next_judgement,
    fail_judgement,
    finish_judgement,
    release_judgement,
    renew_lease,
)
from judging.worker.heartbeat import Heartbeat
from problems.messages import catalog
from remote.exceptions import (
    RemoteAuthenticationError,
    RemoteJudgeError,
    RemoteNotFoundError,
    RemoteRateLimitError,
    RemoteRejectionError,
)
from remote.models import RemoteProblem, RemoteSite, RemoteSubmission
from remote.protocols.interface import RemoteJudge, RemoteResult, RemoteSolution
from remote.selectors import list_unfinished_site_judgements
from remote.services.results import convert_remote_result

logger = logging.getLogger(__name__)

RESULT_TIMEOUT = timedelta(days=1)
POLL_TIMEOUT_S = 30  # then the judgement is requeued, so a stuck submission blocks no other
POLL_INTERVAL_S = 1
REQUEUE_DELAY = timedelta(seconds=5)
MAX_RETRY_DELAY_S = 60
AUTHENTICATION_PAUSE_S = 300  # frequent attempts with a wrong password could lock the account
MAX_PAUSE_S = 3600


def claim_site_judgement(site_id: int) -> Judgement | None:
    """Claim the next due judgement for the remote site `site_id`, or return None.

    A judgement moves to the back of the queue after each attempt, so one that always fails blocks
    nothing.
    """
    due = Judgement.objects.filter(
        claimable_at__lte=Now(), submission__problem__remote_problem__site=site_id
    )
    ordered = due.order_by("priority", Coalesce("started_at", "queue_order_at"), "pk")
    return claim_next_judgement(IS_REMOTE, Q(pk__in=ordered.values("pk")[:1]))


def judge_remotely(judgement: Judgement) -> None:
    """Judge `judgement` on its remote site. The caller must hold its lease."""
    remote_problems = RemoteProblem.objects.select_related("site")
    remote_problem = remote_problems.get(problem=judgement.submission.problem_id)
    site = remote_problem.site
    if judgement.failure_count >= MAX_FAILED_ATTEMPTS:
        fail_judgement(judgement, f"Submitting to {site} failed {MAX_FAILED_ATTEMPTS} times.")
        return
    if judgement.attempt == 1:  # RESULT_TIMEOUT starts now, so it excludes the time in the queue
        judgement.queue_order_at = timezone.now()
        renew_lease(judgement, queue_order_at=judgement.queue_order_at)
    try:
        with Heartbeat(judgement), site.connect() as client:
            remote_submission = _submit_once(client, judgement, remote_problem)
            result = _poll_result(client, judgement, remote_submission)
    except RemoteRejectionError as error:
        fail_judgement(judgement, f"{site} rejected the submission. {error}")
    except RemoteJudgeError as error:
        _pause_site(site, error)
        _requeue_or_fail(judgement, site, timedelta(), str(error))
    else:
        site.filter_if_unchanged().exclude(last_error="").update(last_error="", failure_count=0)
        if result is None:
            _requeue_or_fail(judgement, site, REQUEUE_DELAY, "It is still judging.")
        elif result.verdict == Verdict.IE:
            fail_judgement(judgement, f"{site} had an internal error. {result.note}".strip())
        else:
            finish_judgement(judgement, convert_remote_result(result, remote_problem))


def _submit_once(
    client: RemoteJudge, judgement: Judgement, remote_problem: RemoteProblem
) -> RemoteSubmission:
    """Submit the code, unless an earlier attempt did, even one whose response was lost."""
    submission, site = judgement.submission, remote_problem.site
    solution = RemoteSolution(remote_problem.remote_id, submission.language, submission.code)
    site_submissions = RemoteSubmission.objects.filter(site=site)
    remote_submission = site_submissions.filter(judgement=judgement).first()
    if remote_submission is None:
        remote_submission = RemoteSubmission(judgement=judgement, site=site)
        remote_submission.save()
    elif not remote_submission.remote_id:
        found_id = client.find_submission(
            solution, is_known=lambda id: site_submissions.filter(remote_id=id).exists()
        )
        remote_submission.remote_id = found_id or ""
    try:
        if not remote_submission.remote_id:
            remote_submission.remote_id = client.submit_solution(solution)
    except (RemoteRateLimitError, RemoteAuthenticationError):  # the site did not store it
        remote_submission.delete()
        raise
    remote_submission.save()
    renew_lease(judgement, state=Judgement.State.RUNNING, note=catalog.REMOTE_JUDGING)
    return remote_submission


def _poll_result(
    client: RemoteJudge, judgement: Judgement, remote_submission: RemoteSubmission
) -> RemoteResult | None:
    deadline, remote_id = time.monotonic() + POLL_TIMEOUT_S, remote_submission.remote_id
    try:
        while not (result := client.fetch_result(remote_id)) and time.monotonic() < deadline:
            time.sleep(POLL_INTERVAL_S)
    except RemoteNotFoundError:  # the site may have been restored from a backup, so submit again
        judgement.failure_count += 1
        remote_submission.delete()
        return None
    return result


def _requeue_or_fail(judgement: Judgement, site: RemoteSite, delay: timedelta, cause: str) -> None:
    if timezone.now() - judgement.queue_order_at > RESULT_TIMEOUT:
        fail_judgement(judgement, f"{site} returned no result within a day. {cause}")
    else:
        release_judgement(judgement, delay=delay)


def _pause_site(site: RemoteSite, error: RemoteJudgeError) -> None:
    """Stop all workers' requests for a while, and show the reason on the pending submissions."""
    match error:
        case RemoteRateLimitError():
            pause_s, note = min(error.retry_after_s, MAX_PAUSE_S), catalog.REMOTE_BUSY
        case RemoteAuthenticationError():
            pause_s, note = AUTHENTICATION_PAUSE_S, catalog.REMOTE_UNREACHABLE
        case _:
            pause_s = min(2**site.failure_count, MAX_RETRY_DELAY_S)
            note = catalog.REMOTE_UNREACHABLE
    logger.warning("Requests to %s are paused for %d s. %s", site, pause_s, error)
    site.filter_if_unchanged().update(
        paused_until=Now() + timedelta(seconds=pause_s),
        failure_count=site.failure_count + 1,
        last_error=str(error),
    )
    delayed = list_unfinished_site_judgements(site).exclude(note=note)
    delayed.update(note=note, revision=F("revision") + 1)
