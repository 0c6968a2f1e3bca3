"""The problems and solutions that both judges run."""

import io
import json
import random
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial

from judging.engine.jury.compilation import SUPPORT_DIR, read_installed_testlib

TIME_LIMIT_MS = 2000
MEMORY_LIMIT_MB = 256
SORTED_COUNT = 500_000
BOUND = 10**9

SUM_IN_CPP = """\
#include <bits/stdc++.h>
using namespace std;

int main() {
    long long a, NAME;
    cin >> a >> NAME;
    cout << a + NAME << endl;
    return 0;
}
"""
SUM_IN_PYTHON = """\
a, NAME = map(int, input().split())
print(a + NAME)
"""
SUM_IN_C = """\
#include <stdio.h>

int main(void) {
    long long a, NAME;
    if (scanf("%lld %lld", &a, &NAME) != 2) return 1;
    printf("%lld\\n", a + NAME);
    return 0;
}
"""
SORT_IN_CPP = """\
#include <bits/stdc++.h>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n;
    cin >> n;
    vector<int> NAME(n);
    for (int &x : NAME) cin >> x;
    sort(NAME.begin(), NAME.end());
    for (int i = 0; i < n; i++) cout << NAME[i] << (i + 1 < n ? ' ' : '\\n');
    return 0;
}
"""
GUESS_IN_CPP = """\
#include <bits/stdc++.h>
using namespace std;

int main() {
    long long low = 1, high = 1000000000;
    for (string NAME; NAME != "right";) {
        long long guess = (low + high) / 2;
        cout << guess << endl;
        cin >> NAME;
        if (NAME == "higher") low = guess + 1; else high = guess - 1;
    }
    return 0;
}
"""
# Without testlib.h, which DMOJ would spend most of its time compiling for each submission.
GUESS_INTERACTOR = """\
#include <cstdio>

int main(int argc, char *argv[]) {
    int secret, guess;
    if (fscanf(fopen(argv[1], "r"), "%d", &secret) != 1) return 3;
    for (int tries = 1; tries <= 31 && scanf("%d", &guess) == 1; tries++) {
        puts(guess < secret ? "higher" : guess > secret ? "lower" : "right");
        fflush(stdout);
        if (guess == secret) return 0;
    }
    return 1;
}
"""
SUM_CHECKER = """\
#include "testlib.h"

int main(int argc, char *argv[]) {
    registerTestlibCmd(argc, argv);
    if (ouf.readLong() != ans.readLong()) quitf(_wa, "another sum");
    quitf(_ok, "the sum");
}
"""
SUM_IN_JAVA = """\
import java.util.Scanner;

public class Main {
    public static void main(String[] args) {
        Scanner NAME = new Scanner(System.in);
        System.out.println(NAME.nextLong() + NAME.nextLong());
    }
}
"""
BITS_INCLUDE = "#include <bits/stdc++.h>\n"
STANDARD_HEADERS = "".join(
    f"#include <{name}>\n" for name in ("iostream", "vector", "algorithm", "string", "map", "set")
)
PRAGMAS = (
    '#pragma GCC optimize("O3,unroll-loops")\n#define _USE_MATH_DEFINES\n#define ll long long\n'
)
IMPORTS = """\
import bisect, collections, decimal, fractions, functools, heapq, itertools, math, random, re
import string, sys, typing
"""
ROOTS_IN_CPP = """\
#include <bits/stdc++.h>

int main() {
    for (long long NAME; scanf("%lld", &NAME) == 1;) printf("%.7f\\n", sqrt(NAME));
    return 0;
}
"""


def generate_guess_test(rng: random.Random) -> tuple[str, str]:
    return f"{rng.randint(1, BOUND)}\n", "\n"


def generate_sum_test(rng: random.Random) -> tuple[str, str]:
    a, b = rng.randint(-BOUND, BOUND), rng.randint(-BOUND, BOUND)
    return f"{a} {b}\n", f"{a + b}\n"


def generate_sort_test(
    rng: random.Random, count: int = SORTED_COUNT, separator: str = " "
) -> tuple[str, str]:
    numbers = rng.choices(range(BOUND), k=count)
    test_input, answer = (separator.join(map(str, row)) for row in (numbers, sorted(numbers)))
    return f"{count}\n{test_input}\n", f"{answer}\n"


def generate_roots_test(rng: random.Random) -> tuple[str, str]:
    numbers = rng.choices(range(BOUND), k=100_000)
    return "".join(f"{n}\n" for n in numbers), "".join(f"{n**0.5:.10f}\n" for n in numbers)


@dataclass(frozen=True)
class Workload:
    name: str
    language: str
    template: str
    generate_test: Callable[[random.Random], tuple[str, str]]
    test_count: int
    target_ratio: float
    checker: str = ""
    interactor: str = ""
    method: str = "standard"

    def build_source(self, round_number: int) -> str:
        """Rename a variable in each round, so that no compile cache can hit."""
        return self.template.replace("NAME", f"value{round_number}")

    @property
    def file_names(self) -> list[tuple[str, str]]:
        return [(f"{number:02}.in", f"{number:02}.out") for number in range(1, self.test_count + 1)]

    @cached_property
    def files(self) -> dict[str, str]:
        """The problem's files, in a format that both judges read."""
        cases = [
            {"in": test_input, "out": answer, "points": 1} for test_input, answer in self.file_names
        ]
        manifest: dict[str, object] = {"test_cases": cases, "checker": self.method}
        files = dict(self._generate_files())
        if source := self.checker or self.interactor:
            # DMOJ has no testlib.h, so both are given the same one, inside the source.
            files["jury.cpp"] = source.replace('#include "testlib.h"', _read_testlib())
            jury_config = {
                "files": "jury.cpp",
                "lang": "CPP20",
                "type": "testlib",
                "compiler_time_limit": 60,
            }
            manifest |= (
                {"checker": {"name": "bridged", "args": jury_config}}
                if self.checker
                else {"interactive": jury_config}
            )
        return files | {"init.yml": json.dumps(manifest)}

    @cached_property
    def package(self) -> bytes:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, text in self.files.items():
                archive.writestr(name, text)
        return buffer.getvalue()

    def _generate_files(self) -> Iterator[tuple[str, str]]:
        rng = random.Random(self.name)
        for names in self.file_names:
            yield from zip(names, self.generate_test(rng), strict=True)


def _read_testlib() -> str:
    adapter = (SUPPORT_DIR / "testlib.h").read_text()
    return adapter.replace('#include "domjudge-testlib.h"', read_installed_testlib().decode())


_WORKLOADS = (
    Workload("cpp-small", "cpp", SUM_IN_CPP, generate_sum_test, test_count=20, target_ratio=7),
    Workload("python-small", "python3", SUM_IN_PYTHON, generate_sum_test, 20, 10),
    Workload("many-tests", "c", SUM_IN_C, generate_sum_test, 200, 5),
    Workload("large-data", "cpp", SORT_IN_CPP, generate_sort_test, 10, 2.3),
    Workload("testlib-checker", "cpp", SUM_IN_CPP, generate_sum_test, 20, 4, checker=SUM_CHECKER),
    Workload(
        "interactive", "cpp", GUESS_IN_CPP, generate_guess_test, 20, 6, interactor=GUESS_INTERACTOR
    ),
    Workload("java", "java", SUM_IN_JAVA, generate_sum_test, 20, 1.5),
    # The judge is not tuned to these workloads. Their target is parity.
    Workload(
        "other-headers",
        "cpp",
        SUM_IN_CPP.replace(BITS_INCLUDE, STANDARD_HEADERS),
        generate_sum_test,
        20,
        1,
    ),
    Workload("other-pragmas", "cpp", PRAGMAS + SUM_IN_CPP, generate_sum_test, 20, 1),
    Workload("other-imports", "python3", IMPORTS + SUM_IN_PYTHON, generate_sum_test, 20, 1),
    Workload(
        "other-spacing", "cpp", SORT_IN_CPP, partial(generate_sort_test, separator="  "), 10, 1
    ),
    Workload("other-floats", "cpp", ROOTS_IN_CPP, generate_roots_test, 10, 1, method="floats"),
    Workload(
        "other-100-mb", "cpp", SORT_IN_CPP, partial(generate_sort_test, count=2_000_000), 5, 1
    ),
)
WORKLOADS = {workload.name: workload for workload in _WORKLOADS}
