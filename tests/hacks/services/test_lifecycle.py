"""The state transitions of a hack, through the real queue and sandbox."""

import io
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.db.models.functions import Now

from hacks.models import Hack
from hacks.services.lifecycle import annul_hack, rejudge_hack, restart_orphaned_hacks
from hacks.services.problem_tests import add_hacks_as_tests
from judging.models import Rejudge, Submission
from judging.selectors.queue import list_unfinished_judgements
from judging.selectors.rejudges import list_rejudge_changes
from judging.services.rejudges import apply_rejudge
from problems.services.imports import import_problem
from problems.services.versions import create_version
from tests.factories.contests import create_judged_submission, submit_code
from tests.factories.hacks import (
    HACKABLE_PACKAGE_FILES,
    HACKABLE_SOLUTION,
    JURY_MANIFEST,
    MODEL_SOLUTION,
    SUBTASKS_MANIFEST,
    VALIDATOR,
    create_hack,
    get_current_verdict,
    run_rejudge,
)
from tests.factories.packages import make_zip
from tests.support.pages import build_url


def test_rejudge_keeps_hacked_verdict(create_target, judge_hack, judge, setter):
    successful_hack = judge_hack(target := create_target())
    rejudge = run_rejudge(target.problem, judge, setter)
    assert not list_rejudge_changes(rejudge).filter(submission=target).exists()
    apply_rejudge(rejudge)
    assert get_current_verdict(target) == "WA"
    annul_hack(successful_hack)
    assert get_current_verdict(target) == "AC"


@pytest.mark.parametrize(
    ("model", "outcome", "verdict"),
    [
        (MODEL_SOLUTION + "# edited\n", "successful", "WA"),
        (HACKABLE_SOLUTION, "unsuccessful", "AC"),
    ],
    ids=["target fails", "target passes"],
)
def test_rejudge_restarts_hack_when_programs_changed(
    create_target, judge_hack, judge, setter, model, outcome, verdict
):
    successful_hack = judge_hack(target := create_target())
    import_problem(
        target.problem, io.BytesIO(make_zip(HACKABLE_PACKAGE_FILES | {"model.py": model}))
    )
    apply_rejudge(run_rejudge(target.problem, judge, setter))
    judge.run_pending_judgements()
    successful_hack.refresh_from_db()
    assert (successful_hack.outcome, get_current_verdict(target)) == (outcome, verdict)


def test_rejudge_keeps_hacked_subtask_when_another_test_fails(
    create_target, judge_hack, judge, setter
):
    judge_hack(target := create_target({"init.yml": SUBTASKS_MANIFEST + JURY_MANIFEST}), b"-400 9")
    manifest = SUBTASKS_MANIFEST.replace("1.in, out: 1.out", "2.in, out: 2.out", 1) + JURY_MANIFEST
    files = HACKABLE_PACKAGE_FILES | {"init.yml": manifest, "2.in": "-1 1\n", "2.out": "0\n"}
    import_problem(target.problem, io.BytesIO(make_zip(files)))
    for _ in range(2):
        apply_rejudge(run_rejudge(target.problem, judge, setter))
        assert (get_current_verdict(target), target.current_judgement.score) == ("WA", 0)


def test_annul_hack_keeps_failure_on_newer_test(
    create_target, judge_hack, judge, make_user, make_client, setter
):
    target = create_target()
    same_code_submission = create_judged_submission(
        make_user("second_solver"), target.problem, None, "AC", code=HACKABLE_SOLUTION
    )
    successful_hack, other = judge_hack(target), judge_hack(same_code_submission, b"-5 9")
    make_client(setter).post(
        build_url("hack-moderate", successful_hack), {"action": "add-tests", "subtask": 0}
    )
    judge.run_pending_judgements()
    apply_rejudge(Rejudge.objects.get())
    annul_hack(other)
    assert get_current_verdict(same_code_submission) == "WA"


def test_unsuccessful_and_invalid_hacks_keep_target_accepted(
    create_target, judge_hack, django_capture_on_commit_callbacks
):
    target = create_target()
    with django_capture_on_commit_callbacks(execute=True):
        name = create_hack(target.user, target, b"4 9").input.name
        invalid = judge_hack(target, b"-4000 9")
    assert (invalid.outcome, invalid.rejection_reason) == (
        "invalid",
        "AssertionError: a number is out of range",
    )
    assert Hack.objects.last().outcome == "unsuccessful"
    assert not default_storage.exists(name)
    assert get_current_verdict(target) == "AC"
    with pytest.raises(ValidationError, match="already submitted"):
        judge_hack(target, b"-4000 9\r\n")


def test_annul_hack_promotes_late_hack(create_target, judge_hack, judge, setter):
    target = create_target()
    first = create_hack(setter, target, b"-1 1")
    second = judge_hack(target)
    first.refresh_from_db()
    assert (first.outcome, second.outcome) == ("successful", "late")
    annul_hack(first)
    judge.run_pending_judgements()
    second.refresh_from_db()
    assert (second.outcome, get_current_verdict(target)) == ("successful", "WA")


def test_annul_hack_retries_late_hacks_in_order(create_target, judge, student):
    target = create_target()
    hacks = [create_hack(student, target, content) for content in (b"-1 1", b"-500 1", b"-3 1")]
    judge.run_pending_judgements()
    stricter = {"validator.py": VALIDATOR.replace("1000", "100")}
    import_problem(target.problem, io.BytesIO(make_zip(HACKABLE_PACKAGE_FILES | stricter)))
    annul_hack(hacks[0])
    judge.run_pending_judgements()
    outcomes = [item.outcome for item in Hack.objects.reverse()]
    assert outcomes == ["annulled", "invalid", "successful"]


def test_hack_resumes_after_worker_crash_cleanup_and_limit_change(
    create_target, judge, student, setter
):
    target = create_target()
    problem, hack = target.problem, create_hack(student, target)
    live_submission = submit_code(student, problem)
    claimed = judge.claim_judgement()
    assert claimed.submission == live_submission
    judge.run_judgement(claimed)

    assert judge.claim_judgement().submission == hack.step_submission  # and its worker dies
    list_unfinished_judgements().update(claimable_at=Now() - timedelta(seconds=1))
    judge.run_judgement(judge.claim_judgement())
    Submission.all_objects.exclude(purpose=Submission.Purpose.NORMAL).delete()
    restart_orphaned_hacks()
    judge.run_judgement(judge.claim_judgement())

    def update_time_limit():
        problem.time_limit_ms += 1
        problem.save()
        create_version(problem, author=setter)

    update_time_limit()
    judge.run_pending_judgements()
    hack.refresh_from_db()
    assert hack.outcome == "successful"
    update_time_limit()
    with pytest.raises(ValidationError, match="Rejudge the hack"):
        add_hacks_as_tests(problem, {hack: 0}, author=setter)
    rejudge_hack(hack)
    judge.run_pending_judgements()
    hack.refresh_from_db()
    assert (hack.outcome, target.judgements.count()) == ("successful", 2)
    assert add_hacks_as_tests(problem, {hack: 0}, author=setter) == []
