"""Add hacks to a problem's tests."""

import io

import pytest
from django.core.exceptions import ValidationError

from hacks.services.lifecycle import annul_hack
from hacks.services.problem_tests import add_hacks_as_tests
from judging.models import Rejudge
from judging.selectors.rejudges import list_rejudge_changes
from judging.services.rejudges import apply_rejudge
from problems.selectors.files import open_editable_files
from problems.services.imports import import_problem
from tests.factories.contests import create_judged_submission
from tests.factories.hacks import (
    HACKABLE_PACKAGE_FILES,
    HACKABLE_SOLUTION,
    JURY_MANIFEST,
    SUBTASKS_MANIFEST,
    get_current_verdict,
)
from tests.factories.packages import make_zip
from tests.support.pages import build_url, get_html, post_and_get_messages


def read_manifest(problem):
    problem.refresh_from_db()
    with open_editable_files(problem) as files:
        return files["init.yml"].read(10_000).decode()


def test_add_hack_as_test_rejudges_other_submissions(
    create_target, judge_hack, judge, make_user, make_client, setter, classmate
):
    target = create_target()
    problem = target.problem
    same_code_submission = create_judged_submission(
        make_user("second_solver"), problem, None, "AC", code=HACKABLE_SOLUTION
    )
    other = create_judged_submission(
        make_user("other"), problem, None, "AC", code="print(3 if input() else 0)"
    )
    successful_hack = judge_hack(target, b"\xef\xbb\xbf-4 9\r\n")
    assert (
        successful_hack.outcome,
        get_current_verdict(target),
        target.current_judgement.score,
    ) == (
        "successful",
        "WA",
        5000,
    )
    assert not problem.solves.filter(user=classmate).exists()
    assert "Hacked" in get_html(make_client(classmate), target.get_absolute_url())
    assert judge_hack(other, b"2 2").outcome == "successful"

    client = make_client(setter)
    response = client.post(
        build_url("hack-moderate", successful_hack), {"action": "add-tests", "subtask": 0}
    )
    rejudge = Rejudge.objects.get()
    assert response.url == rejudge.get_absolute_url()
    judge.run_pending_judgements()
    changed = [item.submission for item in list_rejudge_changes(rejudge).filter(old_verdict="AC")]
    assert changed == [same_code_submission]
    apply_rejudge(rejudge)
    assert [get_current_verdict(item) for item in (target, same_code_submission, other)] == [
        "WA",
        "WA",
        "WA",
    ]
    assert read_manifest(problem).startswith("# Weak on purpose.")
    assert "no new input" in post_and_get_messages(
        client, build_url("hack-moderate", successful_hack), {"action": "add-tests", "subtask": 0}
    )
    client.post(f"{problem.get_absolute_url()}hacks/manage/", {"action": "add-tests"})
    assert read_manifest(problem).count("in: hacks/") == 2


def test_add_hack_as_test_preserves_samples(create_target, judge_hack, setter):
    manifest = (
        SUBTASKS_MANIFEST.replace("70, batched: [{in: 1.in", "70, batched: [{in: 2.in")
        + JURY_MANIFEST
    )
    files = HACKABLE_PACKAGE_FILES | {"init.yml": manifest, "2.in": "2 1\n"}
    problem = (target := create_target(files)).problem
    import_problem(problem, io.BytesIO(make_zip(files)), samples=[2])
    add_hacks_as_tests(problem, {judge_hack(target): 1}, author=setter)
    problem.refresh_from_db()
    version = problem.version
    assert [version.plan.cases[number - 1].input for number in version.sample_numbers] == ["2.in"]


def test_hack_is_judged_in_last_valid_subtask(create_target, judge_hack, setter):
    target = create_target({"init.yml": SUBTASKS_MANIFEST + JURY_MANIFEST})
    large = judge_hack(target, b"-400 9")
    assert (large.subtasks, get_current_verdict(target), target.current_judgement.score) == (
        [2],
        "WA",
        3000,
    )
    with pytest.raises(ValidationError, match="not valid for that subtask"):
        add_hacks_as_tests(target.problem, {large: 1}, author=setter)
    annul_hack(large)
    assert get_current_verdict(target) == "AC"
    small = judge_hack(target)
    assert small.subtasks == [2, 1]
    add_hacks_as_tests(target.problem, {small: 1}, author=setter)
    target.problem.refresh_from_db()
    plan = target.problem.version.plan
    assert [(case.subtask, case.input[:5]) for case in plan.cases] == [
        (1, "1.in"),
        (1, "hacks"),
        (2, "1.in"),
    ]
    assert [subtask.points for subtask in plan.subtasks] == [30, 70]
