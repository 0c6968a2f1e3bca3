import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judging.engine.comparison import compare_output
from problems.judging_options import Comparison

texts = st.lists(st.sampled_from(b"ab1 \t\v\f\r\n\n  \x00\xa0\x1c"), max_size=10).map(bytes)


def split_lines(text):
    return [line.split() for line in text.splitlines() if line.split()]


@settings(max_examples=1500)
@given(texts, texts, st.booleans())
def test_compare_output_matches_reference_implementation(output, answer, changes_only_whitespace):
    if changes_only_whitespace:  # random pairs rarely have equal tokens
        output = bytes(byte for byte in output if byte in b" \t\r\n").join(answer.split())
    has_same_tokens = output.split() == answer.split()
    for comparison, is_match in (
        (Comparison.TOKENS, has_same_tokens),
        (Comparison.LINES, split_lines(output) == split_lines(answer)),
        (Comparison.STRICT, output == answer),
    ):
        assert compare_output(output, answer, comparison) == (
            "AC" if is_match else "PE" if has_same_tokens else "WA"
        )


@pytest.mark.parametrize(
    ("output", "verdicts"),
    [
        (b"4\n9\n", "AC AC AC"),
        (b"4 \r\n\r\n9", "AC AC PE"),
        (b"4 9\n", "AC PE PE"),
        (b"49\n", "WA WA WA"),
        (b"4\n9\n0\n", "WA WA WA"),
    ],
)
def test_compare_output_returns_verdict_for_each_comparison(output, verdicts):
    assert [
        compare_output(output, b"4\n9\n", comparison) for comparison in Comparison
    ] == verdicts.split()
