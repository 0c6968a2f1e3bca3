"""The built-in checkers. Token comparisons read lazily, and stop at the first mismatch."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice, zip_longest
from math import isfinite

from judging.engine.comparison import compare_output
from judging.engine.results import CheckerResult
from judging.engine.verdicts import Verdict
from problems.judging_options import Comparison
from problems.packages.plan import BuiltinChecker, CheckerMethod

WHITESPACE = b" \t\v\f\r\n"
TOKEN = re.compile(rb"\S+")
TOKEN_OR_SPACE = re.compile(rb"\S+|\s+")
NONEMPTY_LINE = re.compile(rb"[^\r\n]+")
ANY_LINE = re.compile(rb"(?:\A|(?<=[\r\n]))[^\r\n]*")
LINE_BREAKS = re.compile(rb"[\r\n]+")
TOKEN_CHUNK = re.compile(rb".{1,65536}\S*", re.DOTALL)  # never ends inside a token
UNDERSCORE = ord("_")
TokenMatcher = Callable[[bytes, bytes], bool]  # takes the actual and the expected token


def run_builtin_checker(
    output: bytes, answer: bytes, checker: BuiltinChecker, comparison: Comparison
) -> CheckerResult:
    match checker.method:
        case CheckerMethod.STANDARD:
            return CheckerResult(compare_output(output, answer, comparison))
        case CheckerMethod.IDENTICAL:
            verdict = compare_output(output, answer, Comparison.STRICT)
            is_allowed = checker.pe_allowed or verdict.is_passing
            return CheckerResult(verdict if is_allowed else Verdict.WA)
        case CheckerMethod.LINE_COUNT:
            return _check_line_count(output, answer)
        case CheckerMethod.LINE_MATCHES:
            return _check_line_matches(output, answer, checker)
    is_match = output == answer or MATCHERS[checker.method](output, answer, checker)
    return CheckerResult.from_share(is_match)


def _iter_matches(pattern: re.Pattern[bytes], text: bytes) -> Iterator[bytes]:
    return (match[0] for match in pattern.finditer(text))


def _iter_tokens(text: bytes) -> Iterator[bytes]:
    return chain.from_iterable(map(bytes.split, _iter_matches(TOKEN_CHUNK, text)))


def _match_pairwise(output: Iterable[bytes], answer: Iterable[bytes], match: TokenMatcher) -> bool:
    for actual, expected in zip_longest(output, answer):
        if actual != expected and (
            actual is None or expected is None or not match(actual, expected)
        ):
            return False
    return True


def _build_float_matcher(is_close: Callable[[float, float], bool]) -> TokenMatcher:
    def match_tokens(actual_token: bytes, expected_token: bytes) -> bool:
        try:
            actual, expected = float(actual_token), float(expected_token)
        except ValueError:
            return False
        # float() also accepts nan, inf and 1_000.
        return (
            is_close(actual, expected)
            and isfinite(actual - expected)
            and UNDERSCORE not in actual_token + expected_token
        )

    return match_tokens


def _match_floats(output: bytes, answer: bytes, checker: BuiltinChecker) -> bool:
    epsilon = 10.0**-checker.precision
    is_close_by_method: dict[CheckerMethod, Callable[[float, float], bool]] = {
        CheckerMethod.FLOATS: lambda actual, expected: (
            abs(actual - expected) <= epsilon
            or (abs(expected) >= epsilon and abs(1 - actual / expected) <= epsilon)
        ),
        CheckerMethod.FLOATS_ABSOLUTE: lambda actual, expected: abs(actual - expected) <= epsilon,
        CheckerMethod.FLOATS_RELATIVE: lambda actual, expected: (
            expected * (1 - epsilon) <= actual <= expected * (1 + epsilon)
            or expected * (1 + epsilon) <= actual <= expected * (1 - epsilon)
        ),
    }
    if b"\0" in output and b"\0" not in answer:
        return False
    # Line breaks are significant, so each becomes a NUL token.
    output, answer = (LINE_BREAKS.sub(b" \0 ", text.strip(b"\r\n")) for text in (output, answer))
    matcher = _build_float_matcher(is_close_by_method[checker.method])
    return _match_pairwise(_iter_tokens(output), _iter_tokens(answer), matcher)


def _match_kattis(output: bytes, answer: bytes, checker: BuiltinChecker) -> bool:
    absolute, relative = checker.float_absolute_tolerance, checker.float_relative_tolerance

    def is_close(actual: float, expected: float) -> bool:
        return (absolute is not None and abs(actual - expected) <= absolute) or (
            relative is not None and abs(actual - expected) <= relative * abs(expected)
        )

    if not checker.case_sensitive:
        output, answer = output.lower(), answer.lower()
    tokenize = (
        partial(_iter_matches, TOKEN_OR_SPACE) if checker.space_change_sensitive else _iter_tokens
    )
    return _match_pairwise(tokenize(output), tokenize(answer), _build_float_matcher(is_close))


def _match_rstripped_lines(line_pattern: re.Pattern[bytes], output: bytes, answer: bytes) -> bool:
    lines = _iter_matches(line_pattern, output), _iter_matches(line_pattern, answer)
    return _match_pairwise(*lines, lambda actual, expected: actual.rstrip() == expected.rstrip())


def _match_right_stripped(output: bytes, answer: bytes, checker: BuiltinChecker) -> bool:
    line_pattern = NONEMPTY_LINE if checker.filter_new_line else ANY_LINE
    return _match_rstripped_lines(line_pattern, output, answer)


def _match_hydro(output: bytes, answer: bytes, checker: BuiltinChecker) -> bool:
    output, answer = (text.replace(b"\r\n", b"\n") for text in (output, answer))
    if checker.method == CheckerMethod.HYDRO_STRICT:
        return _terminate_last_line(output) == _terminate_last_line(answer)
    return _match_rstripped_lines(ANY_LINE, output.rstrip(), answer.rstrip())


def _terminate_last_line(text: bytes) -> bytes:
    return text.removesuffix(b"\n") + b"\n" if text else text


def _match_unordered(output: bytes, answer: bytes, checker: BuiltinChecker) -> bool:
    # Checked first, so that the answer's size bounds the memory of the counters.
    if _count_non_whitespace(output) != _count_non_whitespace(answer):
        return False
    pattern = TOKEN if checker.method == CheckerMethod.UNORDERED else NONEMPTY_LINE
    actual, expected = (
        Counter(b" ".join(item.split()) for item in _iter_matches(pattern, text))
        for text in (output, answer)
    )
    return actual == expected


def _count_non_whitespace(text: bytes) -> int:
    return len(text.translate(None, WHITESPACE))


def _match_character_counts(output: bytes, answer: bytes, checker: BuiltinChecker) -> bool:
    actual, expected = (text.translate(None, WHITESPACE).lower() for text in (output, answer))
    return len(actual) == len(expected) and Counter(actual) == Counter(expected)


def _split_lines(output: bytes, answer: bytes) -> tuple[list[bytes], list[bytes]]:
    """Return the nonempty lines of each. Read at most one more from `output` than `answer` has."""
    expected_lines = NONEMPTY_LINE.findall(answer)
    actual_lines = islice(_iter_matches(NONEMPTY_LINE, output), len(expected_lines) + 1)
    return list(actual_lines), expected_lines


def _check_line_count(output: bytes, answer: bytes) -> CheckerResult:
    actual_lines, expected_lines = _split_lines(output, answer)
    if len(actual_lines) > len(expected_lines):
        return CheckerResult(Verdict.WA)
    pairs = zip(actual_lines, expected_lines, strict=False)
    correct_count = sum(actual.strip() == expected.strip() for actual, expected in pairs)
    if correct_count == len(expected_lines):
        return CheckerResult(Verdict.AC)
    return CheckerResult(Verdict.WA, correct_count / len(expected_lines))


def _check_line_matches(output: bytes, answer: bytes, checker: BuiltinChecker) -> CheckerResult:
    actual_lines, expected_lines = _split_lines(output, answer)
    weights = checker.point_distribution
    if len(weights) != len(expected_lines):
        counts = f"{len(weights)} numbers, but the answer has {len(expected_lines)} lines"
        return CheckerResult(Verdict.IE, jury_message=f"point_distribution has {counts}.")
    if checker.filler_lines_required and len(actual_lines) != len(expected_lines):
        return CheckerResult(Verdict.WA)
    rows = zip(weights, actual_lines, expected_lines, strict=False)
    earned_weight = sum(weight for weight, actual, expected in rows if actual == expected)
    return CheckerResult.from_share(earned_weight / sum(weights))


# The methods that give all of the points or none.
MATCHERS: dict[CheckerMethod, Callable[[bytes, bytes, BuiltinChecker], bool]] = {
    CheckerMethod.FLOATS: _match_floats,
    CheckerMethod.FLOATS_ABSOLUTE: _match_floats,
    CheckerMethod.FLOATS_RELATIVE: _match_floats,
    CheckerMethod.SORTED: _match_unordered,
    CheckerMethod.UNORDERED: _match_unordered,
    CheckerMethod.HYDRO: _match_hydro,
    CheckerMethod.HYDRO_STRICT: _match_hydro,
    CheckerMethod.RIGHT_STRIPPED: _match_right_stripped,
    CheckerMethod.EASY: _match_character_counts,
    CheckerMethod.KATTIS: _match_kattis,
}
