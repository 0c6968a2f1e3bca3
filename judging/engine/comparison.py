"""The default checker: compares a program's output with the answer."""

from judging.engine.verdicts import Verdict
from problems.judging_options import Comparison

WHITESPACE_TO_SPACE = bytes.maketrans(b"\t\v\f\r\n", b"     ")
WHITESPACE_TO_SPACE_OR_NEWLINE = bytes.maketrans(b"\t\v\f\r", b"   \n")


def compare_output(output: bytes, answer: bytes, comparison: Comparison) -> Verdict:
    if output == answer:
        return Verdict.AC
    if _normalize_tokens(output) != _normalize_tokens(answer):
        return Verdict.WA
    if comparison == Comparison.STRICT:
        return Verdict.PE
    if comparison == Comparison.LINES and _normalize_lines(output) != _normalize_lines(answer):
        return Verdict.PE
    return Verdict.AC


# Both normalizers avoid split(), because a list of tokens can take 30 times the memory.
def _normalize_tokens(text: bytes) -> bytes:
    return _collapse_separators(text.translate(WHITESPACE_TO_SPACE), b" ").strip()


def _normalize_lines(text: bytes) -> bytes:
    text = _collapse_separators(text.translate(WHITESPACE_TO_SPACE_OR_NEWLINE), b" ")
    return _collapse_separators(text.replace(b" \n", b"\n").replace(b"\n ", b"\n"), b"\n").strip()


def _collapse_separators(text: bytes, separator: bytes) -> bytes:
    while separator * 2 in text:
        text = text.replace(separator * 2, separator)
    return text
