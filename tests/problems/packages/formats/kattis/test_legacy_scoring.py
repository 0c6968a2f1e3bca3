"""An imported legacy data tree must give the same scores as the format's default grader."""

from itertools import product
from random import Random

import pytest

from problems.packages import PackageError
from tests.factories.external_packages import get_error_text, parse_problem, summarize_subtasks
from tests.support.package_scoring import AGGREGATOR_BY_NAME, compute_score_fraction


def build_random_tree(random, path):
    depth = path.count("/")
    if depth == 0:
        names = random.choice([["secret"], ["sample", "secret"]])
        items = [build_random_tree(random, f"data/{name}") for name in names]
    else:
        items = [
            build_random_tree(random, f"{path}/{number}")
            if "secret" in path and depth < 3 and random.random() < 0.7 / depth
            else f"{path}/{number}"
            for number in range(random.choice([1, 2, 2]))
        ]
    flags = [
        random.choice(["sum", "sum", "min", "min", "avg", "max"]),
        random.choice(["first_error", "always_accept", "accept_if_any_accepted"]),
        *(["ignore_sample"] if depth == 0 and random.random() < 0.5 else []),
    ]
    on_reject = random.choice(["break", "continue", "continue"])
    return path, flags, on_reject, random.choice([0, 1, 3, 10]), items


def build_tree_files(tree):
    path, flags, on_reject, points, items = tree
    settings = f"grader_flags: {' '.join(flags)}\non_reject: {on_reject}\naccept_score: {points}"
    files = {f"{path}/testdata.yaml": settings}
    for item in items:
        files |= (
            {f"{item}.in": "", f"{item}.ans": ""}
            if isinstance(item, str)
            else build_tree_files(item)
        )
    return files


def grade_tree(tree, passed):
    _, flags, on_reject, points, items = tree
    results = []
    for item in items:
        if isinstance(item, str):
            results.append((passed[f"{item}.in"], points * passed[f"{item}.in"]))
        else:
            results.append(grade_tree(item, passed))
        if on_reject == "break" and not results[-1][0]:
            break
    if "ignore_sample" in flags and len(results) < len(items):
        return False, 0  # the secret tests never ran
    verdicts, scores = zip(*(results[-1:] if "ignore_sample" in flags else results), strict=True)
    rule = any if "accept_if_any_accepted" in flags else all
    return "always_accept" in flags or rule(verdicts), AGGREGATOR_BY_NAME[flags[0]](scores)


def list_groups(tree):
    return [tree, *(group for item in get_children(tree) for group in list_groups(item))]


def get_children(tree):
    return [item for item in tree[4] if not isinstance(item, str)]


def is_written_for_domjudge(tree):
    return all("first_error" in group[1] for group in list_groups(tree)) and any(
        group[2] == "continue" and any(child[3] for child in get_children(group))
        for group in list_groups(tree)[1:]
    )


def test_parse_scores_as_default_grader_for_random_trees():
    compared_count = 0
    for seed in range(250):
        tree = build_random_tree(Random(seed), "data")
        files = build_tree_files(tree) | {"problem.yaml": "type: scoring"}
        inputs = [name for name in files if name.endswith(".in")]
        _, max_score = grade_tree(tree, dict.fromkeys(inputs, True))
        if not max_score or len(inputs) > 6 or is_written_for_domjudge(tree):
            continue
        try:
            plan = parse_problem(files).plan
        except PackageError as error:
            assert "cannot be converted to subtasks" in str(error)  # noqa: PT017 - only some fail
            continue
        compared_count += 1
        for outcomes in product([True, False], repeat=len(inputs)):
            passed = dict(zip(inputs, outcomes, strict=True))
            is_accepted, score = grade_tree(tree, passed)
            expected = is_accepted * score / max_score
            assert compute_score_fraction(plan, passed) == pytest.approx(expected, abs=1e-4), (
                seed,
                passed,
            )
    assert compared_count > 50


def test_parse_requires_range_when_validator_scores_tests():
    files = {
        "problem.yaml": "type: scoring\nvalidation: custom score",
        "output_validators/score.py": "",
        "data/testdata.yaml": "on_reject: continue\ngrader_flags: avg always_accept",
        **{f"data/secret/{name}": "" for name in ("1.in", "1.ans", "2.in", "2.ans")},
    }
    assert "maximum score is required" in get_error_text(files)
    package = parse_problem(files | {"data/secret/testdata.yaml": "range: 0 20"})
    assert summarize_subtasks(package) == []
    assert [case.points for case in package.plan.cases] == [20, 20]
