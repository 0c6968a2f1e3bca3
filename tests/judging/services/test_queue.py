import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection

from judging.results import JudgementResult
from judging.selectors.queue import get_queue_position
from judging.services.hosts import STALE_WORKER_TIMEOUT
from judging.services.queue import (
    claim_next_judgement,
    fail_unsupported_judgements,
    finish_judgement,
    release_judgement,
    renew_lease,
)
from judging.services.submissions import create_submission
from problems.models import ProblemVersion
from tests.factories.rejudges import create_rejudge
from tests.factories.submissions import (
    expire_leases,
    fetch_judgement,
    insert_submission,
    submit_python,
)


def claim_all_submissions():
    return [judgement.submission for judgement in iter(claim_next_judgement, None)]


def test_claim_next_judgement_interleaves_users(student, classmate, problem):
    first, second, third = (submit_python(student, problem) for _ in range(3))
    latest = submit_python(classmate, problem)
    assert get_queue_position(fetch_judgement(latest)) == (2, 4)
    assert claim_all_submissions() == [first, latest, second, third]


def test_claim_next_judgement_returns_rejudges_last(student, classmate, problem):
    rejudged = insert_submission(classmate, problem, "AC")
    assert create_rejudge().judgements.get().state == "pending_rejudge"
    first, second = (submit_python(student, problem) for _ in range(2))
    assert get_queue_position(fetch_judgement(second)) == (2, 3)
    assert claim_all_submissions() == [first, second, rejudged]


@pytest.mark.django_db(transaction=True, serialized_rollback=True)
def test_claim_next_judgement_returns_each_judgement_once_under_concurrency(setter, problem):
    submission_ids = [submit_python(setter, problem).pk for _ in range(40)]
    barrier = threading.Barrier(4)

    def drain_queue(_thread_index):
        barrier.wait()
        claimed_ids = [submission.pk for submission in claim_all_submissions()]
        connection.close()
        return claimed_ids

    with ThreadPoolExecutor(4) as pool:
        ids_per_thread = pool.map(drain_queue, range(4))
        assert sorted(pk for ids in ids_per_thread for pk in ids) == submission_ids


def test_renew_and_finish_fail_after_lease_is_lost(judge, student, problem):
    submission = submit_python(student, problem)
    stale_judgement = claim_next_judgement()
    assert claim_next_judgement() is None
    expire_leases()
    judge.run_pending_judgements()
    assert not renew_lease(stale_judgement)
    assert not finish_judgement(stale_judgement, JudgementResult("WA"))
    assert fetch_judgement(submission).verdict == "AC"


def test_release_judgement_fails_after_finish(student, problem):
    submission = submit_python(student, problem)
    judgement = claim_next_judgement()
    assert finish_judgement(judgement, JudgementResult("WA"))
    assert not release_judgement(judgement)
    assert fetch_judgement(submission).is_done


def test_fail_unsupported_judgements_ends_only_overdue_work_that_no_worker_supports(
    judge, student, make_problem
):
    plain, with_checker = make_problem(), make_problem()
    test_summary = with_checker.version.test_summary | {"jury_languages": ["cpp"]}
    ProblemVersion.objects.filter(pk=with_checker.version_id).update(test_summary=test_summary)
    submissions = [
        create_submission(student, plain, language="c", code="x"),
        submit_python(student, with_checker),
        submit_python(student, plain),
    ]
    judge.languages = ["python3"]
    judge.run_pending_judgements()
    assert [judgement.attempt for judgement in map(fetch_judgement, submissions)] == [0, 0, 1]

    fail_unsupported_judgements()
    assert [judgement.verdict for judgement in map(fetch_judgement, submissions)] == ["", "", "AC"]
    expire_leases(STALE_WORKER_TIMEOUT + timedelta(seconds=1))
    fail_unsupported_judgements()  # a registered worker has C, but none has C++
    judgements = [fetch_judgement(submission) for submission in submissions]
    assert [judgement.verdict for judgement in judgements] == ["", "IE", "AC"]
    assert "No worker has cpp and python3" in judgements[1].internal_error
