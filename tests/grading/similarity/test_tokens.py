from hypothesis import given
from hypothesis import strategies as st

from grading.similarity.tokens import iter_token_lines, tokenize


@given(st.text("ab1 \n\"'`#/*\\{;é"), st.booleans())
def test_iter_token_lines_yields_valid_line_for_each_token(code, is_python):
    line_indexes = list(iter_token_lines(code, is_python=is_python))
    assert len(line_indexes) == len(tokenize(code, is_python=is_python))
    assert all(line_index <= code.count("\n") for line_index in line_indexes)
