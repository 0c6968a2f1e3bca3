import io

from judging.services.queue import MAX_FAILED_ATTEMPTS, claim_next_judgement
from judging.worker import health
from judging.worker.runner import JudgementRunner
from problems.models import FilePack
from problems.services.uploads import replace_tests, stage_tests
from tests.factories.submissions import expire_leases, fetch_judgement, submit_python
from tests.factories.sum_problem import PARTIAL_CODE, build_tests_zip
from tests.support.polling import wait_until


def test_run_judgement_ends_as_internal_error_after_repeated_crashes(judge, student, problem):
    submission = submit_python(student, problem)
    for _ in range(MAX_FAILED_ATTEMPTS):
        claim_next_judgement()
        expire_leases()
    judge.run_pending_judgements()
    judgement = fetch_judgement(submission)
    assert (judgement.verdict, judgement.status) == ("IE", "error")


def test_run_judgement_retries_then_fails_when_test_data_is_missing(judge, student, make_problem):
    problem = make_problem([("lost\n", "data\n", 1)])
    problem.packs.get().file.delete(save=False)
    submission = submit_python(student, problem)
    for _ in range(MAX_FAILED_ATTEMPTS):
        assert fetch_judgement(submission).state == "pending"
        judge.run_pending_judgements()
        expire_leases()
    assert fetch_judgement(submission).verdict == "IE"
    assert "FileNotFoundError" in fetch_judgement(submission).internal_error


def test_run_judgement_counts_no_failure_during_storage_outage(judge, student, make_problem):
    submission = submit_python(student, make_problem([("4 4\n", "8\n", 1)]))
    pack = FilePack.objects.get()
    FilePack.objects.update(file="unreachable")
    disconnected = JudgementRunner(judge.sandbox, judge.languages, lambda: "The storage is down.")
    for _ in range(MAX_FAILED_ATTEMPTS + 2):
        disconnected.run_pending_judgements()
        expire_leases()
    pack.save()
    judge.run_pending_judgements()
    judgement = fetch_judgement(submission)
    assert (judgement.verdict, judgement.failure_count) == ("AC", 0)


def test_run_judgement_uses_version_from_time_of_claim(judge, student, setter, problem):
    submission, old_version = submit_python(student, problem), problem.version
    claimed = claim_next_judgement()
    with stage_tests(io.BytesIO(build_tests_zip([("1 1\n", "5\n", 1)]))) as upload:
        replace_tests(problem, upload, author=setter)
    judge.run_judgement(claimed)
    judgement = fetch_judgement(submission)
    assert (judgement.verdict, judgement.version) == ("AC", old_version)
    newer_submission = submit_python(student, problem)
    judge.run_pending_judgements()
    assert fetch_judgement(newer_submission).verdict == "WA"


def test_run_judgement_retries_only_failures_after_host_stall(judge, student, problem, monkeypatch):
    monkeypatch.setattr(judge.stall_detector, "has_stalled_since", lambda started_at: True)
    accepted, wrong = submit_python(student, problem), submit_python(student, problem, PARTIAL_CODE)
    wait_until(lambda: judge.run_pending_judgements() or fetch_judgement(wrong).is_done)
    assert fetch_judgement(accepted).attempt == 1
    assert (fetch_judgement(wrong).attempt, fetch_judgement(wrong).verdict) == (3, "WA")


def test_claim_judgement_returns_none_while_disk_is_full(judge, student, problem, monkeypatch):
    submission = submit_python(student, problem)
    with monkeypatch.context() as patch:
        patch.setattr(health, "MIN_FREE_BYTES", 2**70)
        assert "is full" in judge.check_health()
    assert judge.claim_judgement() is None
    assert judge.check_health() == ""
    judge.run_pending_judgements()
    assert fetch_judgement(submission).verdict == "AC"
