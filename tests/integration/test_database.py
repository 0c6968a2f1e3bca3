"""Concurrency and text handling that must be the same on SQLite and PostgreSQL."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from django.core.cache import caches
from django.core.management import call_command
from django.db import connection
from django.test import Client

from common.rate_limits import RateLimitError
from judging.models import Judgement, Submission, UserStats
from judging.results import JudgementResult
from judging.services.queue import claim_next_judgement, finish_judgement
from judging.services.submissions import create_submission
from problems.models import Problem
from tests.factories.sum_problem import ACCEPTED_CODE
from tests.factories.users import PASSWORD

real_transactions = pytest.mark.django_db(transaction=True, serialized_rollback=True)


def run_concurrently(action, thread_count=8):
    """Call `action(index)` on `thread_count` threads at once, and return the results."""
    barrier = threading.Barrier(thread_count)

    def run_action(index):
        with closing(connection):
            barrier.wait()
            return action(index)

    with ThreadPoolExecutor(thread_count) as pool:
        return list(pool.map(run_action, range(thread_count)))


def test_migrations_match_models(db):
    call_command("makemigrations", check=True, dry_run=True)


@real_transactions
def test_concurrent_problem_creation_assigns_unique_numbers(setter):
    numbers = run_concurrently(lambda _: Problem.objects.create(title="Twin", owner=setter).number)
    assert sorted(numbers) == [*range(1, 9)]


@real_transactions
def test_concurrent_submissions_respect_rate_limit(student, problem, settings):
    settings.SUBMISSIONS_PER_MINUTE = 3

    def submit_code(_):
        with suppress(RateLimitError):
            create_submission(student, problem, language="python3", code=ACCEPTED_CODE)

    run_concurrently(submit_code)
    assert Submission.objects.count() == 3


@real_transactions
def test_concurrent_results_all_count_as_solved(student, make_problem):
    for _ in range(8):
        create_submission(student, make_problem(), language="python3", code=ACCEPTED_CODE)
    judgements = list(iter(claim_next_judgement, None))
    run_concurrently(
        lambda index: finish_judgement(
            judgements[index], JudgementResult("AC", score=10000, time_ms=1)
        )
    )
    assert UserStats.objects.get().solved_count == 8


@real_transactions
def test_concurrent_logins_from_one_ip_address_succeed(make_user, monkeypatch, settings):
    cache_class = type(caches["default"])
    original_set = cache_class.set

    def set_slowly(*arguments):
        time.sleep(0.1 * settings.ON_SERVICES)  # as if waiting for other transactions
        original_set(*arguments)

    def post_login(index):
        body = {"login": f"student{index}", "password": PASSWORD}
        return Client().post("/api/v1/auth/login", body, "application/json").status_code

    for index in range(14):
        make_user(f"student{index}")
    monkeypatch.setattr(cache_class, "set", set_slowly)
    assert run_concurrently(post_login, 14) == [200] * 14


def test_judgement_stores_nul_and_lone_surrogate(student, problem):
    create_submission(student, problem, language="python3", code=ACCEPTED_CODE)
    fields = {"compile_log": "a\0b", "details": {"k\0": ["\0", "\ud800", "\\u0000"]}}
    assert finish_judgement(claim_next_judgement(), JudgementResult("WA", **fields))
    judgement = Judgement.objects.get()
    [values] = judgement.details.values()
    assert (judgement.compile_log[::2], len(values), values[2]) == ("ab", 3, "\\u0000")


@pytest.mark.parametrize("path", ["/problems/%00/", "/problems/?q=%00", "/api/v1/problems/%00"])
def test_nul_in_url_causes_no_server_error(client, problem, path):
    assert client.get(path).status_code in (200, 400, 404)
