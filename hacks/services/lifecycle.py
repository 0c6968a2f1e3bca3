"""The state transitions of a hack. Each function runs inside a transaction."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Min
from django.utils.translation import gettext as _

from common.db.batching import run_in_batches
from hacks.models import Hack
from hacks.policies.eligibility import get_eligibility_error, get_version_with_tests
from hacks.selectors.fingerprints import compute_fingerprint
from hacks.selectors.steps import get_step_language, list_steps
from hacks.services.verdicts import amend_judgement, apply_hack_verdict, revert_hack_verdict
from judging.engine.hacks import get_template_cases
from judging.engine.verdicts import Verdict
from judging.models import Judgement, Submission
from judging.services.queue import enqueue_submission
from problems.messages.encoding import decode_message
from problems.models import Problem

Outcome = Hack.Outcome
DISCARDED_OUTCOMES = (Outcome.UNSUCCESSFUL, Outcome.INVALID, Outcome.GENERATOR_FAILED)


def start_hack(hack: Hack) -> None:
    """Queue the first step of `hack`, against the problem's current version."""
    hack.problem = problem = Problem.objects.select_related("version").get(pk=hack.problem_id)
    hack.outcome, hack.case_row = Outcome.PENDING, None
    hack.rejection_reason = hack.internal_error = ""
    hack.delete_files("answer")
    if not _fail_if_ineligible(hack):
        assert problem.version is not None
        hack.fingerprint = compute_fingerprint(problem)
        hack.subtasks = list(get_template_cases(problem.version.plan))
        hack.steps = list_steps(hack, problem.version.plan)
        _enqueue_next_step(hack)


@transaction.atomic
def rejudge_hack(hack: Hack) -> None:
    """Judge `hack` again. Its target keeps its verdict until the hack has an outcome."""
    hack.refresh_from_db()
    if hack.is_pending or hack.outcome in DISCARDED_OUTCOMES:
        raise ValidationError(_("This hack cannot be rejudged."))
    start_hack(hack)


@transaction.atomic
def annul_hack(hack: Hack) -> None:
    hack.refresh_from_db()
    if hack.outcome not in Hack.TARGET_FAILED_OUTCOMES:
        raise ValidationError(_("Only a hack on which the solution failed can be annulled."))
    _finish_hack(hack, Outcome.ANNULLED)


def _enqueue_next_step(hack: Hack) -> None:
    version = get_version_with_tests(hack.problem)
    assert version is not None
    language = get_step_language(hack.steps[0], hack, version.plan)
    hack.step_submission = Submission.all_objects.create(
        user_id=hack.user_id,
        problem=hack.problem,
        language=language,
        purpose=Submission.Purpose.HACK_STEP,
    )
    enqueue_submission(hack.step_submission)
    hack.save()


def advance_hack(judgement: Judgement) -> None:
    """If `judgement` is of a hack's step, apply its result and queue the next step or finish."""
    if judgement.submission.purpose != Submission.Purpose.HACK_STEP:
        return
    hack = Hack.objects.filter(step_submission=judgement.submission).first()
    if hack is None:
        return
    judgement = Judgement.objects.get(pk=judgement.pk)
    updates = (judgement.details or {}).get("hack")
    for name, value in (updates or {}).items():
        if name == "reason":  # a stored key
            hack.rejection_reason = decode_message(value)
        else:
            setattr(hack, name, value)
    is_internal_error = judgement.verdict == Verdict.IE
    if compute_fingerprint(hack.problem) != hack.fingerprint or (
        updates is None and not is_internal_error
    ):
        start_hack(hack)
    elif is_internal_error:
        _finish_hack(hack, Outcome.INTERNAL_ERROR, judgement.internal_error)
    elif not hack.is_pending:
        _finish_hack(hack, hack.outcome)
    elif len(hack.steps) > 1:
        hack.steps = hack.steps[1:]
        _enqueue_next_step(hack)
    elif not _fail_if_ineligible(hack):
        _finish_hack(hack, Outcome.SUCCESSFUL if apply_hack_verdict(hack) else Outcome.LATE)


def _fail_if_ineligible(hack: Hack) -> bool:
    if error := get_eligibility_error(hack.problem):
        _finish_hack(hack, Outcome.INTERNAL_ERROR, error)
    return bool(error)


def _finish_hack(hack: Hack, outcome: str, error: str = "") -> None:
    hack.outcome, hack.internal_error, hack.steps, hack.step_submission = outcome, error, [], None
    if outcome in DISCARDED_OUTCOMES:
        hack.delete_files("input", "answer")
    if outcome != Outcome.SUCCESSFUL:
        revert_hack_verdict(hack)
    hack.save()
    if outcome not in Hack.TARGET_FAILED_OUTCOMES:
        retry_hacks_of_accepted_submissions([hack.target_id])


def retry_hacks_of_accepted_submissions(submission_ids: list[int]) -> None:
    """For each accepted submission that once failed on a hack, restart the earliest such hack."""
    hacks = Hack.objects.filter(
        target__in=submission_ids,
        target__judgement__verdict=Verdict.AC,
        outcome__in=Hack.TARGET_FAILED_OUTCOMES,
    )
    first_ids = hacks.values("target").annotate(first_id=Min("pk")).values("first_id")
    for hack in Hack.objects.filter(pk__in=first_ids):
        start_hack(hack)


def apply_hack_to_rejudge(judgement: Judgement) -> None:
    """If `judgement` rejudges a hacked submission, amend it with the hack's test."""
    if not judgement.rejudge_id:
        return
    submission = judgement.submission
    hack = submission.hacks.filter(outcome=Outcome.SUCCESSFUL).exclude(judgement=None).first()
    if hack and hack.fingerprint == compute_fingerprint(submission.problem):
        amend_judgement(Judgement.objects.get(pk=judgement.pk), hack)


def restart_orphaned_hacks() -> None:
    """Restart hacks whose step submission expired, after a day, before a worker claimed it."""
    orphaned_hacks = Hack.objects.filter(outcome=Outcome.PENDING, step_submission=None)

    def restart_batch(hack_ids: list[int]) -> None:
        for hack in orphaned_hacks.filter(pk__in=hack_ids):
            start_hack(hack)

    run_in_batches(orphaned_hacks.values_list("pk", flat=True), restart_batch)
