from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError

from judging.models import Judgement
from judging.selectors.queue import get_queue_position
from judging.services.queue import fail_unsupported_judgements
from judging.services.submissions import create_submission, create_test_run
from remote.backends import RemoteDispatcher
from tests.factories.submissions import expire_leases, submit_python
from tests.factories.sum_problem import ACCEPTED_CODE


def test_dispatch_judgements_skips_paused_site(remote_judge, submission, run_attempt):
    remote_judge.injected_responses["POST submissions"] = (429, b"")
    run_attempt()
    RemoteDispatcher().dispatch_judgements()
    assert Judgement.objects.get().attempt == 1


def test_create_submission_accepts_only_remote_languages(linked_problem, student, worker_languages):
    with pytest.raises(ValidationError, match="Choose from: python3"):
        create_submission(student, linked_problem, language="c", code=ACCEPTED_CODE)


def test_create_test_run_rejects_remote_problem(linked_problem, student):
    solution = {"language": "python3", "code": ACCEPTED_CODE}
    with pytest.raises(ValidationError, match="Test runs are not available"):
        create_test_run(student, linked_problem, custom_input="1", **solution)


def test_remote_judgement_is_outside_local_queue(submission, judge, problem, student):
    expire_leases(timedelta(hours=1))
    local_submission = submit_python(student, problem)
    assert get_queue_position(local_submission.judgement) == (1, 1)
    judge.run_pending_judgements()
    fail_unsupported_judgements()
    rows = Judgement.objects.order_by("pk").values_list("state", "attempt")
    assert list(rows) == [("pending", 0), ("done", 1)]
