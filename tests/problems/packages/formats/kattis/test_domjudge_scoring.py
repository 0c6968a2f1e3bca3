"""Scoring packages that only make sense under DOMjudge's rules."""

from itertools import product

import pytest

from tests.factories.external_packages import (
    get_error_text,
    get_warning_text,
    parse_problem,
    summarize_subtasks,
)
from tests.support.package_scoring import AGGREGATOR_BY_NAME, compute_score_fraction

TESTS = ("sample/1", "secret/small/1", "secret/small/2", "secret/wide/1")
PACKAGE = {
    "problem.yaml": "type: scoring",
    "data/testdata.yaml": "on_reject: continue\ngrader_flags: ignore_sample",
    "data/secret/small/testdata.yaml": "accept_score: 40",
    "data/secret/wide/testdata.yaml": "accept_score: 60",
    **{f"data/{name}.{suffix}": "" for name in TESTS for suffix in ("in", "ans")},
}


def test_parse_gives_each_group_its_accept_score_once():
    assert summarize_subtasks(parse_problem(PACKAGE)) == [
        (0, "min", ()),
        (40, "min", ()),
        (60, "min", ()),
    ]
    assert "all or nothing" not in get_warning_text(PACKAGE)


@pytest.mark.parametrize("aggregation", ["sum", "avg", "min"])
@pytest.mark.parametrize("sample_points", [0, 5])
def test_parse_scores_every_outcome_as_domjudge_does(aggregation, sample_points):
    settings = {
        "data/testdata.yaml": "on_reject: continue",
        "data/sample/testdata.yaml": f"accept_score: {sample_points}",
        "data/secret/testdata.yaml": f"grader_flags: {aggregation}",
    }
    plan = parse_problem(PACKAGE | settings).plan

    def compute_score(sample, first_small, second_small, wide):
        groups = [40 * (first_small and second_small), 60 * wide]
        return sample_points * sample + AGGREGATOR_BY_NAME[aggregation](groups)

    for outcomes in product([True, False], repeat=len(TESTS)):
        passed = {f"data/{name}.in": outcome for name, outcome in zip(TESTS, outcomes, strict=True)}
        expected = compute_score(*outcomes) / compute_score(*[True] * len(TESTS))
        assert compute_score_fraction(plan, passed) == pytest.approx(expected, abs=1e-4), passed


def test_parse_aggregates_test_scores_when_the_validator_writes_them():
    validator = {
        "problem.yaml": "type: scoring\nvalidation: custom",
        "output_validators/check.py": "open(feedback + 'score.txt', 'w')",
    }
    package = parse_problem(PACKAGE | validator)
    assert summarize_subtasks(package) == [(0, "min", ()), (40, "sum", ()), (60, "sum", ())]
    assert [case.points for case in package.plan.cases] == [0, 20, 20, 60]


def test_parse_rejects_the_maximum_of_groups():
    settings = {"data/secret/testdata.yaml": "grader_flags: max"}
    assert "is the max of groups" in get_error_text(PACKAGE | settings)


def test_parse_keeps_the_legacy_rules_when_a_failure_stops_judging():
    assert "all or nothing" in get_warning_text(
        PACKAGE | {"data/testdata.yaml": "on_reject: break"}
    )


def test_parse_takes_the_expected_score_from_a_comment():
    [solution] = parse_problem(
        PACKAGE | {"submissions/partial/a.c": "// @EXPECTED_SCORE@: 40"}
    ).plan.solutions
    assert solution.score == (40, 40)
