import pytest
from hypothesis import given
from hypothesis import strategies as st

from judging.engine.java_source import get_java_template_values

MAIN = "public static void main(String[] args) {}"


@pytest.mark.parametrize(
    ("source", "stem"),
    [
        (f"public class Main {{ {MAIN} }}", "Main"),
        (f"class Helper {{}} class Solution {{ {MAIN} }}", "Solution"),
        (f"public final class A {{ public static class B {{}} {MAIN} }}", "A"),
        (f"public class Data {{}} class Run {{ {MAIN} }}", "Data"),
        (f"class Test {{ {MAIN} }} class Main {{ {MAIN} }}", "Main"),
        (f"/* public class X {{ */ class A {{ char c = '}}'; String s = \"}}\"; {MAIN} }}", "A"),
        (f"package x.y; public class A {{ {MAIN} }}", "A"),
        (f"import x.record.Y; @Tag(Z.class) public class A {{ {MAIN} }}", "A"),
        (f"public class 求和 {{ {MAIN} }}", "求和"),
        (f"public class Ba\u0300i$1 {{ {MAIN} }}", "Ba\u0300i$1"),
        (rf"public class \u6c42\ud840\udc00 {{ {MAIN} }}", "求\U00020000"),
        (f"public class {'求' * 100} {{ {MAIN} }}", "Main"),
        ("/* never closed", "Main"),
    ],
)
def test_get_java_template_values_returns_file_stem(source, stem):
    assert get_java_template_values(source) == {"stem": stem}


@given(st.lists(st.sampled_from(["public ", "class ", "{", "}", r"\ud800", r"\u002f"]) | st.text()))
def test_get_java_template_values_returns_valid_file_name_for_any_source(parts):
    stem = get_java_template_values("".join(parts))["stem"]
    assert 0 < len(f"{stem}.class".encode()) <= 255
    assert stem
    assert not set(stem) & set("/\0{")
