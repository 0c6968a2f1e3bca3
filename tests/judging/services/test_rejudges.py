import pytest
from django.core.exceptions import ValidationError

from judging.models import Rejudge, Submission, UserStats
from judging.services import rejudges
from judging.services.rejudges import apply_rejudge, enqueue_submissions
from tests.factories.rejudges import create_rejudge, run_and_apply_rejudge
from tests.factories.submissions import fetch_judgement, submit_python
from tests.support.problem_editor import build_editor_url


def list_verdicts():
    return list(Submission.objects.order_by("pk").values_list("judgement__verdict", flat=True))


def test_start_rejudge_rejects_too_many_submissions(changed_problem, monkeypatch):
    monkeypatch.setattr(rejudges, "MAX_SUBMISSION_COUNT", 1)
    with pytest.raises(ValidationError, match="at most 1"):
        create_rejudge()


def test_enqueue_submissions_adds_only_missing_judgements_when_resumed(changed_problem):
    create_rejudge()
    interrupted = create_rejudge()
    ids = list(Submission.objects.values_list("pk", flat=True))
    interrupted.judgements.first().delete()
    Rejudge.objects.filter(pk=interrupted.pk).update(state=Rejudge.State.STARTING)
    enqueue_submissions.start(rejudge_id=interrupted.pk, submission_ids=ids)
    assert sorted(interrupted.judgements.values_list("submission", flat=True)) == sorted(ids)


def test_apply_rejudge_does_not_undo_newer_rejudge(judge, setter_client, changed_problem):
    older = create_rejudge()
    judge.run_pending_judgements()
    setter_client.post(build_editor_url(changed_problem, "versions/1/restore"))
    newer = create_rejudge()
    judge.run_pending_judgements()
    apply_rejudge(newer)
    apply_rejudge(older)
    assert list_verdicts() == ["AC", "WA"]


def test_apply_rejudge_changes_nothing_after_tests_change_again(
    judge, setter_client, changed_problem
):
    rejudge = create_rejudge()
    judge.run_pending_judgements()
    setter_client.post(build_editor_url(changed_problem, "versions/1/restore"))
    warning = "2 submissions ran on tests or limits that have changed"
    assert warning in setter_client.get(rejudge.get_absolute_url()).text
    apply_rejudge(rejudge)
    assert warning in setter_client.get(rejudge.get_absolute_url()).text
    assert list_verdicts() == ["AC", "WA"]


def test_apply_rejudge_keeps_solve_after_internal_error(judge, student, problem, monkeypatch):
    submission = submit_python(student, problem)
    judge.run_pending_judgements()
    monkeypatch.setattr("judging.worker.runner.MAX_FAILED_ATTEMPTS", 0)
    run_and_apply_rejudge(judge)
    assert submission.judgements.latest("pk").verdict == "IE"
    assert (fetch_judgement(submission).verdict, UserStats.objects.get().solved_count) == ("AC", 1)
