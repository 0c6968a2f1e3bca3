import pytest

from judging.engine.language_detection import detect_languages
from judging.engine.languages import LANGUAGES

COMPATIBLE_KEYS = [{"c", "cpp"}, {"python3", "pypy3"}, {"rust", "rust2024"}]


@pytest.mark.parametrize("key", LANGUAGES)
def test_detect_languages_finds_only_own_family_in_self_test_source(key):
    family = next((keys for keys in COMPATIBLE_KEYS if key in keys), {key})
    assert {key} <= set(detect_languages(LANGUAGES[key].self_test_source)) <= family


@pytest.mark.parametrize(
    "source",
    [
        "print(sum(map(int, input().split())))",
        "import sys\nfor line in sys.stdin: pass",
        "n = int(input(''))\nif n:\n    print (n)  # result",
        "for i in range(3): print(i)",
    ],
)
def test_detect_languages_finds_python(source):
    assert detect_languages(source)[0] == "python3"


def test_detect_languages_finds_no_python_in_cpp_with_similar_names():
    source = "#include <iostream>\nvoid input() {}\nint main() {\n  input();\n  print(1);\n}"
    assert detect_languages(source) == ["cpp"]
