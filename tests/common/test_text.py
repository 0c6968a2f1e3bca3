import pytest

from common.text import is_storable_text, sanitize_text


@pytest.mark.parametrize(
    ("text", "expected"), [("a\0b", "a\ufffdb"), ("\ud83d!", "\ufffd!"), ("求和 😀\n", "求和 😀\n")]
)
def test_sanitize_text_replaces_only_unstorable_characters(text, expected):
    assert sanitize_text(text) == expected
    assert is_storable_text(text) == (text == expected)
