import pytest

from judging.evaluation.score_bound import Bound, estimate_score_bound

CONTENT_AND_FORMAT = """
CONTENT_POINTS, FORMAT_POINTS = 8.0, 2.0
def evaluate_rows(rows):
    correct_count = 0
    for row in rows:
        if runner.call("f", row) == 2 * row:
            correct_count += 1
    return {"passed": correct_count, "total": len(rows)}
def emit(score, details):
    print(json.dumps({"score": int(round(score * 100)), "details": details}))
report = evaluate_rows(load())
score = CONTENT_POINTS * report["passed"] / report["total"] if report["total"] else 0
if is_well_formed:
    score += FORMAT_POINTS
emit(score, {"score": score})
"""


@pytest.mark.parametrize(
    ("script", "bound"),
    [
        ("json.dumps({'score': 1000 if is_correct else 0})", Bound(1000)),
        (CONTENT_AND_FORMAT, Bound(1000)),
        ("result.accept(20 * sum(passes) / max(len(passes), 1))", Bound(2000)),
        ("result.accept(score=10) if is_correct else result.wrong_answer()", Bound(1000)),
        ("result.accept() if is_correct else result.wrong_answer(10)", Bound(10_000)),
        ("s = 100 - penalty\ns = round(s * 100)\nout = dict(score=s, details={})", Bound(10_000)),
        ("result.accept(min(100, 10 * baseline / elapsed))", Bound(10_000)),
        ("def f(): return 50 * (a == b), 1\nscore, _ = f()\nresult.accept(score)", Bound(5000)),
        ("s = 0\nfor row in rows: s += 25\nresult.accept(s)", Bound(2500, degree=1)),
        ("s = 0\nfor row in rows: s += 20 / len(rows)\nresult.accept(s)", Bound(2000)),
        ("result.accept(10 * (sum(visible) + sum(hidden)) / len(rows))", Bound(1000)),
        ("result.accept(10 * sum(passes) / (len(visible) + len(hidden)))", Bound(1000)),
        ("result.accept(100 * (a + b) / (2 * len(rows)))", Bound(10_000, degree=1)),
        ("result.accept(10)", None),
        ("import helper; helper.main()", None),
        ("def (", None),
        ("result.accept(" + "1 + " * 5000 + "1)", None),
        ("a = a + a\n" * 40 + "result.accept(a)", None),
    ],
    ids=lambda value: str(value)[:40],
)
def test_estimate_score_bound_follows_the_score_expression(script, bound):
    assert estimate_score_bound(script.encode()) == bound
