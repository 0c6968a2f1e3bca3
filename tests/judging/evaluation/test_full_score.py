"""Inferring the full score of a bundle whose manifest has none."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judging.evaluation.full_score import AmbiguousFullScoreError, ScoredRun, infer_full_score
from tests.support.sandbox_markers import only_bubblewrap

FOUR_CASES = """
passes = [runner.call('f', n) == 2 * n for n in range(1, 5)]
cases = [{'status': 'Accepted' if passed else 'WrongAnswer'} for passed in passes]
"""


def build_solution(pass_count):
    return f"def f(x): return 2 * x if x <= {pass_count} else 0"


def build_cases(*passes):
    return [
        {"status": "Accepted" if passed else "WrongAnswer", "hidden": True} for passed in passes
    ]


def infer_from_files(score, passes, files):
    run = ScoredRun(score, build_cases(*passes), len(passes))
    return infer_full_score(run, "evaluate.py", lambda name, _: files.get(name, "").encode())


expressions = st.recursive(
    st.sampled_from(["0", "10", "1e308", "s", "len(rows)", "f(s)", "(s, 1)[0]", "'x'"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(["({} + {})", "({} * {})", "({} / {})", "min({}, {})", "({} or {})"]),
        inner,
        inner,
    ),
    max_leaves=6,
)


@given(expressions, expressions, st.integers(1, 9999))
def test_infer_full_score_stays_between_the_score_and_100_points(first, second, score):
    script = f"def f(s): return {first}\ns = {second}\nresult.accept(s)"
    assert score <= infer_from_files(score, [True], {"evaluate.py": script}) <= 10_000


@pytest.mark.parametrize(
    ("score", "passes", "full_score"),
    [
        (1000, [True, True], 1000),
        (333, [True, False, False], 1000),
        (1000, [True, *[False] * 9], 10_000),
        (6000, [True, True], 10_000),
    ],
)
def test_infer_full_score_uses_the_pass_rate_without_a_script(score, passes, full_score):
    assert infer_from_files(score, passes, {}) == full_score


@pytest.mark.parametrize(("case_count", "call_count"), [(0, 5), (4, 5), (4, 40)])
def test_infer_full_score_raises_for_10_points_with_unreported_tests(case_count, call_count):
    run = ScoredRun(1000, build_cases(*[True] * case_count), call_count)
    with pytest.raises(AmbiguousFullScoreError, match="full_score"):
        infer_full_score(run, "evaluate.py", lambda name, _: b"")


def test_infer_full_score_returns_10_points_with_several_calls_for_each_case():
    run = ScoredRun(1000, build_cases(True, True), call_count=6)
    assert infer_full_score(run, "evaluate.py", lambda name, _: b"") == 1000


def test_infer_full_score_returns_100_points_when_each_unreported_test_earns_10():
    script = b"result.accept(10 * sum(passes))"
    assert (
        infer_full_score(ScoredRun(1000, [], 10), "evaluate.py", lambda name, _: script) == 10_000
    )


@pytest.mark.parametrize(
    ("weights", "score", "passes", "full_score"),
    [
        ((3, 7), 700, [False, True], 1000),
        ((5, 15), 2000, [True, True], 2000),
        ((10, 90), 1000, [True], 10_000),
        (("null", 7), 700, [False, True], 10_000),
    ],
)
def test_infer_full_score_sums_the_weights_of_data_rows(weights, score, passes, full_score):
    files = {
        "evaluate.py": "result.accept(sum(row['score'] for row in rows if is_passed(row)))",
        "hidden.jsonl": "".join(f'{{"score": {weight}}}\n\n' for weight in weights),
    }
    assert infer_from_files(score, passes, files) == full_score


@only_bubblewrap
@pytest.mark.parametrize(
    ("score_expression", "pass_count", "verdict", "credit"),
    [
        ("10 * sum(passes) / len(passes)", 4, "AC", 10_000),
        ("10 * sum(passes) / len(passes)", 3, "WA", 7500),
        ("5 * sum(passes)", 4, "AC", 10_000),
        ("10 if passes[0] else 0", 3, "WA", 9999),
        ("10 + 90 * (runner.call('f', 9) == 18)", 4, "WA", 1000),
        ("2.5 * sum(passes) + 90 * (runner.call('f', 9) == 18)", 4, "WA", 1000),
        ("8 * all(passes) + 2 * (runner.call('f', 9) == 18)", 4, "WA", 8000),
        ("2.5 * sum(passes + [runner.call('f', 9) == 18 for _ in range(36)])", 4, "WA", 1000),
        ("5 * sum(runner.call('f', n) == 2 * n for n in range(1, 21))", 4, "WA", 2000),
    ],
)
def test_evaluate_solution_gives_full_credit_only_to_a_perfect_solution(
    evaluate_script, score_expression, pass_count, verdict, credit
):
    script = f"{FOUR_CASES}result.accept({score_expression}, details={{'cases': cases}})"
    result = evaluate_script(script, build_solution(pass_count))
    assert (result.verdict, result.credit) == (verdict, credit)


@only_bubblewrap
def test_evaluate_solution_prefers_configured_full_score(evaluate_script):
    script = f"{FOUR_CASES}result.accept(10 * all(passes), details={{'cases': cases}})"
    result = evaluate_script(script, build_solution(4), {"full_score": 100})
    assert (result.verdict, result.credit) == ("WA", 1000)
