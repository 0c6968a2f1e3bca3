"""A successful hack amends its target's judgements, as if its input had been one of the tests."""

from dataclasses import replace

from django.db.models import F
from django.utils import timezone

from contests.models import ActivitySubmission
from hacks.models import Hack
from hacks.policies.eligibility import get_input_digests
from judging.engine.results import TaskResult
from judging.engine.verdicts import Verdict
from judging.models import Judgement, Rejudge
from judging.results import build_judgement_result
from judging.selectors.judgements import list_base_candidates
from judging.services.judgements import recompute_current_judgements
from problems.messages import catalog


def apply_hack_verdict(hack: Hack) -> bool:
    """Return False if the target is no longer accepted, or now counts for an activity."""
    judgements = Judgement.objects.filter(submission=hack.target_id)
    is_accepted = judgements.filter(submission__judgement=F("pk"), verdict=Verdict.AC).exists()
    is_coursework = (
        not hack.activity_id
        and ActivitySubmission.objects.filter(submission=hack.target_id).exists()
    )
    is_applicable = not is_coursework if is_accepted else hack.judgement_id is not None
    if not is_applicable:
        return False
    # At most one hack amends a submission.
    Hack.objects.filter(target=hack.target_id).exclude(pk=hack.pk).update(judgement=None)
    base = list_base_candidates(hack.target_id)[0]
    hack.judgement = amend_judgement(base, hack) or hack.judgement
    previews = judgements.filter(pk__gt=base.pk, rejudge__state__in=Rejudge.UNAPPLIED_STATES)
    for preview in previews:
        amend_judgement(preview, hack)
    recompute_current_judgements([hack.target_id])
    return True


def revert_hack_verdict(hack: Hack) -> None:
    if hack.judgement_id is None:
        return
    hack.judgement = None
    Judgement.objects.filter(submission=hack.target_id).update(amendment=None)
    recompute_current_judgements([hack.target_id])


def amend_judgement(judgement: Judgement, hack: Hack) -> Judgement | None:
    """Create, update or remove `judgement.amendment`, and return it."""
    amendment = None
    if _needs_amendment(judgement, hack):
        result, now = _add_hack_case(judgement, hack), timezone.now()
        # It has no version, since no version of the problem has exactly these tests.
        fields = {
            **build_judgement_result(result).get_fields(),
            "state": Judgement.State.DONE,
            "priority": Judgement.Priority.REJUDGE,
            **dict.fromkeys(["queue_order_at", "started_at", "finished_at"], now),
            "note": catalog.HACKED if judgement.verdict == Verdict.AC else judgement.note,
        }
        amendment = Judgement(pk=judgement.amendment_id, submission_id=hack.target_id, **fields)
        amendment.save()
    Judgement.objects.filter(pk=judgement.pk).update(amendment=amendment)
    return amendment


def _needs_amendment(judgement: Judgement, hack: Hack) -> bool:
    if judgement.verdict == Verdict.AC:
        return True
    if not (judgement.is_done and judgement.case_rows and judgement.version):
        return False
    return hack.input_digest not in get_input_digests(judgement.version)


def _add_hack_case(judgement: Judgement, hack: Hack) -> TaskResult:
    assert hack.case_result is not None
    subtasks = judgement.version.plan.subtasks if judgement.version else ()
    # The target may have been judged by a version with fewer subtasks.
    cases = [replace(case, subtask=min(case.subtask, len(subtasks))) for case in judgement.cases]
    hack_case = replace(
        hack.case_result, subtask=min(hack.case_result.subtask, len(subtasks)), transcript=None
    )
    subtask_positions = [
        number for number, case in enumerate(cases, 1) if case.subtask == hack_case.subtask
    ]
    cases.insert(max(subtask_positions, default=len(cases)), hack_case)
    return TaskResult(cases, judgement.compile_log, subtasks=subtasks)
