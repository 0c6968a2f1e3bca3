from judging.middleware.long_polling import Waiter, _filter_updated_waiters
from judging.models import Judgement
from problems.models import Problem
from tests.factories.submissions import insert_submission


def test_filter_updated_waiters_makes_one_query_for_all_waiters(
    student, setter, django_assert_num_queries
):
    problem = Problem.objects.create(title="Sums", owner=setter)
    unchanged, updated, finished = (insert_submission(student, problem) for _ in range(3))
    waiters = [Waiter(submission.uuid, 0) for submission in (unchanged, updated, finished)]
    waiters.append(Waiter(updated.uuid, None))
    assert _filter_updated_waiters(waiters) == []
    Judgement.objects.filter(submission=updated).update(revision=1)
    Judgement.objects.filter(submission=finished).update(claimable_at=None)
    with django_assert_num_queries(1):
        assert _filter_updated_waiters(waiters) == waiters[1:3]
