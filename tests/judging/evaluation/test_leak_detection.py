import json

from hypothesis import given
from hypothesis import strategies as st

from judging.evaluation.journal import Journal
from judging.evaluation.leak_detection import LeakDetector

secrets = st.text("abcXYZ019é中😀!?\u200b", min_size=4, max_size=30)


@given(secrets, st.sampled_from([str, repr, json.dumps, str.upper]), st.booleans())
def test_has_leak_detects_value_in_any_quoting(secret, quote, is_nested):
    detector = LeakDetector(
        Journal(solution_values=[repr({"answer": [secret]} if is_nested else secret)])
    )
    assert detector.has_leak(f"we got {quote(secret)} here")
    assert not detector.has_leak("3 of 4 passed")
