from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judging.engine.results import CaseResult, TaskResult
from judging.engine.scoring import SkipTracker, build_subtask_rows, compute_score
from judging.engine.verdicts import Verdict
from problems.packages.plan import Subtask, SubtaskScoring


def build_result(passes_and_points):
    return TaskResult(
        [
            build_case(None, points=points, verdict=Verdict.AC if passed else Verdict.WA)
            for passed, points in passes_and_points
        ]
    )


def build_case(share, subtask=0, points=1, verdict=None, **fields):
    verdict = verdict or {0: Verdict.WA, 1: Verdict.AC}.get(share, Verdict.PAC)
    return CaseResult(verdict, points, 0, 0, share=share, subtask=subtask, **fields)


@pytest.mark.parametrize(
    ("passed_points", "failed_points", "score"),
    [(2, 1, 6667), (1, 2, 3333), (1, 19_999, 1), (0.1, 0.7, 1250), (10**9, 1, 9999), (0, 5, 0)],
)
def test_compute_score_rounds_half_up_but_never_to_full_score(passed_points, failed_points, score):
    assert compute_score(build_result([(True, passed_points), (False, failed_points)])) == score


@given(st.lists(st.tuples(st.booleans(), st.floats(0.01, 1e9)), min_size=1, max_size=30))
def test_compute_score_returns_share_of_points_in_any_order(cases):
    score = compute_score(build_result(cases))
    share = sum(points for passed, points in cases if passed) / sum(points for _, points in cases)
    assert abs(score - share * 10_000) <= 1
    assert (score == 10_000) == all(passed for passed, _ in cases)
    assert score == compute_score(build_result(reversed(cases)))


def test_compute_score_returns_0_for_compile_error():
    result = TaskResult(compiled=False)
    assert (result.verdict, compute_score(result), result.time_ms) == ("CE", 0, None)


@pytest.mark.parametrize(("scoring", "earned"), [("min", 10), ("sum", 25), ("max", 40)])
def test_build_subtask_rows_combines_shares_by_scoring_method(scoring, earned):
    cases = [build_case(0.25, 1, points=1), build_case(1, 1, points=1), build_case(1, 0, points=60)]
    result = TaskResult(cases, subtasks=[Subtask(40, "small", SubtaskScoring(scoring))])
    assert build_subtask_rows(result) == [{"name": "small", "points": 40, "earned": earned}]
    assert compute_score(result) == 100 * (60 + earned)


def test_compute_score_excludes_transitive_dependents_of_failed_subtask():
    subtasks = [
        Subtask(10),
        Subtask(20, dependencies=(1,)),
        Subtask(30, dependencies=(2,)),
        Subtask(40),
    ]
    result = TaskResult(
        [build_case(0, 1), build_case(1, 2), build_case(1, 3), build_case(1, 4)], subtasks=subtasks
    )
    assert (result.verdict, compute_score(result)) == ("WA", 4000)


def test_compute_score_counts_dependents_of_partially_accepted_subtask():
    result = TaskResult(
        [build_case(0.5, 1), build_case(1, 2)],
        subtasks=[Subtask(50), Subtask(50, dependencies=(1,))],
    )
    assert (result.verdict, compute_score(result)) == ("PAC", 7500)


def test_compute_score_excludes_cases_after_failed_gate():
    assert (
        compute_score(
            TaskResult([build_case(1), build_case(0, points=0, is_gate=True), build_case(1)])
        )
        == 5000
    )


@st.composite
def task_results(draw):
    subtasks, cases = [], []
    for number in range(1, draw(st.integers(1, 5)) + 1):
        dependencies = draw(st.sets(st.integers(1, number - 1))) if number > 1 else ()
        scoring = draw(st.sampled_from(SubtaskScoring))
        subtasks.append(Subtask(draw(st.integers(1, 50)), "", scoring, tuple(dependencies)))
        for share in draw(st.lists(st.sampled_from([0, 0.5, 1, 1]), min_size=1, max_size=4)):
            cases.append(build_case(share, number, is_gate=draw(st.integers(0, 9)) == 0))
    return TaskResult(cases, subtasks=subtasks)


@given(task_results())
def test_skip_tracker_changes_neither_verdict_nor_score(result):
    skip_tracker, judged_cases = SkipTracker(result.subtasks), []
    for case in result.cases:
        is_skipped = skip_tracker.should_skip(case.subtask)
        judged_cases.append(replace(case, verdict=Verdict.SC, share=None) if is_skipped else case)
        skip_tracker.record_result(judged_cases[-1])
    skipped = replace(result, cases=judged_cases)
    assert (skipped.verdict, compute_score(skipped)) == (result.verdict, compute_score(result))


@given(task_results(), st.integers(0, 19))
def test_compute_score_never_decreases_when_another_case_passes(result, index):
    # As on DMOJ, a skipped gate has no effect, so the property does not hold with gates.
    result = replace(result, cases=[replace(case, is_gate=False) for case in result.cases])
    improved_cases = list(result.cases)
    index %= len(improved_cases)
    improved_cases[index] = replace(improved_cases[index], verdict=Verdict.AC, share=1)
    assert compute_score(result) <= compute_score(replace(result, cases=improved_cases)) <= 10_000
