import threading
import time

import pytest
from django.db import connection

from judging.models import Judgement
from judging.results import JudgementResult
from judging.selectors.queue import list_unfinished_judgements
from judging.services.queue import finish_judgement
from judging.worker.slots import ISOLATE_AFTER_FAILURE_COUNT, SlotPool
from tests.factories.submissions import submit_python
from tests.support.polling import wait_until

Priority = Judgement.Priority
pytestmark = pytest.mark.django_db(transaction=True, serialized_rollback=True)


@pytest.fixture(autouse=True)
def _keep_sandbox_open(judge, monkeypatch):
    """Other tests share the sandbox, which the real `stop` would close."""
    monkeypatch.setattr(judge, "stop", judge.stop_event.set)


@pytest.fixture
def blocked_pool(judge, monkeypatch):
    """A pool of one slot, whose first judgement sets `started` and then waits for `resume`."""
    started, resume, run_judgement = threading.Event(), threading.Event(), judge.run_judgement

    def run_after_resume(judgement):
        if not started.is_set():
            started.set()
            resume.wait()
        run_judgement(judgement)

    monkeypatch.setattr(judge, "run_judgement", run_after_resume)
    pool = SlotPool(judge, 1)
    pool.start()
    yield pool, started, resume
    resume.set()
    pool.stop()


def submit_with_priority(user, problem, priority):
    """Return the manager of the new submission's judgements."""
    submission = submit_python(user, problem)
    submission.judgements.update(priority=priority)
    return submission.judgements


@pytest.mark.parametrize("priority", [Priority.VERIFICATION, Priority.REJUDGE])
def test_reserve_slot_takes_only_live_work_beside_background_work(
    blocked_pool, student, problem, priority
):
    pool, started, resume = blocked_pool
    running, pending = (submit_with_priority(student, problem, priority) for _ in range(2))
    pool.wake_slot()
    wait_until(started.is_set)
    live = submit_with_priority(student, problem, Priority.LIVE)
    pool.wake_slot()
    wait_until(live.filter(verdict="AC").exists)
    assert (running.get().verdict, pending.get().attempt) == ("", 0)
    resume.set()
    wait_until(pending.filter(verdict="AC").exists)
    assert (running.get().verdict, running.get().attempt) == ("AC", 1)


def test_reserve_slot_stays_idle_beside_live_work(blocked_pool, student, problem):
    pool, started, resume = blocked_pool
    first, second = (submit_with_priority(student, problem, Priority.LIVE) for _ in range(2))
    pool.wake_slot()
    wait_until(started.is_set)
    assert not pool._run_next_judgement()
    resume.set()
    wait_until(second.filter(verdict="AC").exists)
    assert second.get().started_at >= first.get().finished_at


@pytest.mark.parametrize("core_count", [1, 2])
@pytest.mark.parametrize("is_live_bundle", [True, False])
def test_reserve_slot_overlaps_bundle_only_with_spare_core(
    blocked_pool, student, problem, make_bundle, monkeypatch, core_count, is_live_bundle
):
    monkeypatch.setattr("judging.worker.slots.count_usable_cores", lambda: core_count)
    pool, started, _ = blocked_pool
    bundle = make_bundle()
    background_problem, live_problem = (problem, bundle) if is_live_bundle else (bundle, problem)
    submit_with_priority(student, background_problem, Priority.REJUDGE)
    pool.wake_slot()
    wait_until(started.is_set)
    judgements = submit_with_priority(student, live_problem, Priority.LIVE)
    pool._run_next_judgement()
    assert judgements.get().attempt == core_count - 1


def test_pool_isolates_judgement_after_repeated_failures(judge, setter, problem, monkeypatch):
    submission_ids = [submit_python(setter, problem).pk for _ in range(7)]
    isolated_id = submission_ids[3]
    isolated = Judgement.objects.filter(submission=isolated_id)
    isolated.update(failure_count=ISOLATE_AFTER_FAILURE_COUNT)
    running_ids, max_concurrency, lock = set(), dict.fromkeys(submission_ids, 0), threading.Lock()

    def record_concurrency(judgement):
        with lock:
            running_ids.add(judgement.submission_id)
            for pk in running_ids:
                max_concurrency[pk] = max(max_concurrency[pk], len(running_ids))
        time.sleep(0.5)
        with lock:
            running_ids.remove(judgement.submission_id)
        finish_judgement(judgement, JudgementResult("WA"))

    monkeypatch.setattr(judge, "run_judgement", record_concurrency)
    pool = SlotPool(judge, 3)
    pool.start()
    pool.wake_slot()
    wait_until(lambda: not list_unfinished_judgements().exists())
    pool.stop()
    connection.close()
    assert max_concurrency.pop(isolated_id) == 1
    assert max(max_concurrency.values()) == 3
