"""A small A+B problem and its solutions."""

from tests.factories.packages import make_zip

# Input, answer and points. Leak tests search responses for the long numbers.
SUM_TESTS = [("1 2\n", "3\n", 20), ("7310001 1110001\n", "8420002\n", 30), ("-5 5\n", "0\n", 50)]
HIDDEN_TEST_VALUES = ["7310001", "1110001", "8420002"]

ACCEPTED_CODE = "a, b = map(int, input().split())\nprint(a + b)\n"
PARTIAL_CODE = "a, b = map(int, input().split())\nprint(abs(a) + b)\n"
INPUT_LEAKING_CODE = (
    "import sys\nline = input()\nprint(line)\nprint(line, file=sys.stderr)\nsys.exit(77)\n"
)
ACCEPTED_CPP_CODE = """#include <bits/stdc++.h>
int main() { long long a, b; std::cin >> a >> b; std::cout << a + b << "\\n"; }
"""


def build_tests_zip(tests=SUM_TESTS):
    files = {"init.yml": "archive: tests.zip\ntestcases:\n"}
    for number, (input_text, answer, points) in enumerate(tests, 1):
        files |= {f"{number:02}.in": input_text, f"{number:02}.out": answer}
        files["init.yml"] += f"  - {{in: {number:02}.in, out: {number:02}.out, points: {points}}}\n"
    return make_zip(files)
