import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judging.engine.builtin_checkers import run_builtin_checker
from problems.judging_options import Comparison
from problems.packages.plan import BuiltinChecker, CheckerMethod


def run_checker(method, output, answer, **options):
    checker = BuiltinChecker(CheckerMethod(method), **options)
    return run_builtin_checker(output.encode(), answer.encode(), checker, Comparison.TOKENS)


ABSOLUTE_TOLERANCE = {"float_absolute_tolerance": 0.01}
CHECKER_CASES = [
    ("floats", {}, "1.0000005 word\n\n2", "1 word\n2\n", "AC"),
    ("floats", {}, "1.000002", "1\n", "WA"),
    ("floats", {}, "1000000.5", "1e6\n", "AC"),
    ("floats", {}, "1 2", "1\n2\n", "WA"),
    ("floats", {}, "1 Word", "1 word\n", "WA"),
    ("floats", {}, "1 0", "1\n", "WA"),
    ("floats", {}, "nan", "1\n", "WA"),
    ("floats", {}, "1e999", "1\n", "WA"),
    ("floats", {}, "1 \0 2", "1\n2\n", "WA"),
    ("floats", {}, "1.0 " * 40_000, "1 " * 40_000, "AC"),
    ("kattis", {"float_relative_tolerance": 0.1}, "1", "inf\n", "WA"),
    ("floats", {}, "1_0", "10\n", "WA"),
    ("floats", {"precision": 1}, "-0.05", "0\n", "AC"),
    ("floatsabs", {}, "1000000.5", "1e6\n", "WA"),
    ("floatsrel", {}, "0.0000001", "0\n", "WA"),
    ("floatsrel", {}, "-1000000.5", "-1e6\n", "AC"),
    ("identical", {}, "a b\n", "a b\n", "AC"),
    ("identical", {}, "a b", "a b\n", "PE"),
    ("identical", {"pe_allowed": False}, "a b", "a b\n", "WA"),
    ("rstripped", {}, "a  \nb\n", "a\nb\n", "AC"),
    ("rstripped", {}, "a\nb", "a\nb\n", "WA"),
    ("rstripped", {}, " a\n", "a\n", "WA"),
    ("rstripped", {"filter_new_line": True}, "a\n\nb", "a\nb\n", "AC"),
    ("sorted", {}, "c\na  b", "a b\nc\n", "AC"),
    ("sorted", {}, "c\nb a", "a b\nc\n", "WA"),
    ("sorted", {}, "a\na\nb", "a\nb\nb\n", "WA"),
    ("unordered", {}, "c b\na", "a b\nc\n", "AC"),
    ("easy", {}, "B a", "ab\n", "AC"),
    ("easy", {}, "aa", "ab\n", "WA"),
    ("linecount", {}, " a \n\nb", "a\nb\n", "AC"),
    ("linecount", {}, "a\nb\nc", "a\nb\n", "WA"),
    ("linematches", {}, "a\nb", "a\nb\n", "IE"),
    ("linematches", {"point_distribution": (1, 1)}, "a", "a\nb\n", "WA"),
    ("kattis", {}, "YES  1", "yes\n1\n", "AC"),
    ("kattis", {}, "1.0", "1\n", "WA"),
    ("kattis", {"case_sensitive": True}, "YES", "yes\n", "WA"),
    ("kattis", {"space_change_sensitive": True}, "a  b\n", "a b\n", "WA"),
    ("kattis", ABSOLUTE_TOLERANCE, "1.005", "1\n", "AC"),
    ("kattis", ABSOLUTE_TOLERANCE, "101", "100\n", "WA"),
    ("kattis", ABSOLUTE_TOLERANCE | {"float_relative_tolerance": 0.02}, "101", "100\n", "AC"),
    ("hydro", {}, "a \r\nb\n\n\n", "a\nb\n", "AC"),
    ("hydro", {}, "a b", "a\nb\n", "WA"),
    ("hydro", {}, "a\n\nb", "a\nb\n", "WA"),
    ("hydro_strict", {}, "a\r\n", "a\n", "AC"),
    ("hydro_strict", {}, "a \n", "a\n", "WA"),
    ("hydro_strict", {}, "a", "a\n", "AC"),
    ("hydro_strict", {}, "a\n\n", "a\n", "WA"),
    ("hydro_strict", {}, "\n", "", "WA"),
]


@pytest.mark.parametrize(
    ("method", "options", "output", "answer", "verdict"),
    CHECKER_CASES,
    ids=lambda value: str(value)[:20],
)
def test_run_builtin_checker_returns_expected_verdict(method, options, output, answer, verdict):
    assert run_checker(method, output, answer, **options).verdict == verdict


def test_linecount_gives_share_of_correct_lines():
    result = run_checker("linecount", "a\nx\nc", "a\nb\nc\nd\n")
    assert (result.verdict, result.share) == ("WA", 0.5)


def test_linematches_gives_weighted_share_of_correct_lines():
    result = run_checker("linematches", "x\nb", "a\nb\n", point_distribution=(1, 3))
    assert (result.verdict, result.share) == ("PAC", 0.75)


@settings(max_examples=300)
@given(st.sampled_from(sorted(set(CheckerMethod) - {"linematches"})), st.text("ab1.e- \n\r"))
def test_run_builtin_checker_accepts_answer_only_without_extra_token(method, answer):
    assert run_checker(method, answer, answer).verdict == "AC"
    assert run_checker(method, f"{answer} z", answer).verdict == "WA"
