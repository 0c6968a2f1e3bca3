import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from common.db import batching
from common.models import PendingJob
from objective.services import scores
from tests.factories.papers import (
    CORRECT_ANSWERS,
    get_question_ids,
    get_scores,
    submit_answers,
    update_first_answer_key,
)
from tests.support.batch_jobs import finish_pending_jobs


@pytest.fixture
def attempts(paper, make_user, monkeypatch):
    """Attempts whose rescoring is pending, since there are too many to rescore inline."""
    monkeypatch.setattr(batching, "MAX_INLINE_ITEM_COUNT", 2)
    attempts = [
        submit_answers(make_user(f"user{index}"), paper, *CORRECT_ANSWERS) for index in range(3)
    ]
    update_first_answer_key(paper, "C")
    return attempts


def test_rescore_attempts_resumes_after_crash(paper, attempts, monkeypatch):
    rescore_batch = scores._rescore_batch

    def exit_after_first_attempt(attempt_ids):
        if attempt_ids != [attempts[0].pk]:
            raise SystemExit
        rescore_batch(attempt_ids)

    with monkeypatch.context() as patch:
        patch.setattr(scores, "_rescore_batch", exit_after_first_attempt)
        with pytest.raises(SystemExit):
            finish_pending_jobs()
    assert sorted(get_scores(paper)) == [6667, 10_000, 10_000]
    finish_pending_jobs()
    assert get_scores(paper) == [6667] * 3
    assert not PendingJob.objects.exists()


def test_rescore_batch_query_count_is_independent_of_batch_size(attempts):
    query_counts = []
    for batch in (attempts[:1], attempts[1:]):
        with CaptureQueriesContext(connection) as queries:
            scores._rescore_batch([attempt.pk for attempt in batch])
        query_counts.append(len(queries))
    assert query_counts[0] == query_counts[1]


def test_rescore_attempts_keeps_override_made_after_regrade(paper, attempts):
    scores.override_question_score(
        attempts[0], get_question_ids(paper)[0], percent=50, comment="Half", author=paper.owner
    )
    finish_pending_jobs()
    assert sorted(get_scores(paper)) == [6667, 6667, 8333]
