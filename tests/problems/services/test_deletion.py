"""Deleting a problem that has more rows than one transaction may change."""

import pytest
from django.utils import timezone

from common.db.batching import MAX_INLINE_ITEM_COUNT
from discussion.models import Post
from judging.models import Judgement, Submission, UserStats
from problems.models import FilePack, Problem
from tests.factories.contests import create_judged_submission
from tests.support.batch_jobs import finish_pending_jobs
from tests.support.problem_editor import build_editor_url

ROW_COUNT = 2 * MAX_INLINE_ITEM_COUNT


@pytest.fixture
def large_problem(problem, student):
    create_judged_submission(student, problem, None, "AC")
    submissions = Submission.objects.bulk_create(
        Submission(user=student, problem=problem, language="c") for _ in range(ROW_COUNT)
    )
    Judgement.objects.bulk_create(
        Judgement(submission=submission, queue_order_at=timezone.now())
        for submission in submissions
    )
    thread = Post.objects.create(problem=problem, author=student)
    Post.objects.bulk_create(Post(problem=problem, thread=thread) for _ in range(ROW_COUNT))
    return problem


@pytest.mark.parametrize("username", ["admin", "setter", "student"])
def test_delete_hides_problem_before_job_finishes(
    request, large_problem, admin, make_client, username
):
    url = f"/api/v1/problems/{large_problem.uuid}"
    assert make_client(admin).delete(url).status_code == 204
    assert Submission.objects.count() > ROW_COUNT
    client = make_client(request.getfixturevalue(username))
    assert client.get(url).status_code == 404
    assert client.get(large_problem.get_absolute_url()).status_code == 404
    assert large_problem.title not in client.get("/problems/").text


def test_resumed_job_deletes_all_rows_of_only_that_problem(
    large_problem, make_problem, student, admin, make_client, settings
):
    settings.SUBMISSIONS_PER_MINUTE = 0
    other_problem = make_problem()
    other_submission = create_judged_submission(student, other_problem, None, "AC")
    make_client(admin).post(build_editor_url(large_problem, "delete"), {"post": "yes"})
    finish_pending_jobs()
    assert (Problem.objects.get(), Submission.objects.get()) == (other_problem, other_submission)
    assert (Judgement.objects.count(), Post.objects.count()) == (1, 0)
    assert FilePack.objects.get().problem == other_problem
    assert UserStats.objects.get(user=student).solved_count == 1
