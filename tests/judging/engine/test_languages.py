"""Each language works, and verdicts depend on neither the launcher nor the toolchain's version."""

import pytest

from judging.engine.languages import LANGUAGES
from tests.support.sandbox_markers import only_bubblewrap, only_docker

CORE_KEYS = ["c", "cpp", "python3", "java"]
OPTIONAL_KEYS = sorted(LANGUAGES.keys() - CORE_KEYS)
GO_TEMPLATE = 'package main\nimport "fmt"\nfunc main() { %s }'
OUT_OF_MEMORY_SOURCES = {
    "pypy3": "x = []\nwhile True: x.append([len(x)] * 99999)",
    "rust": 'fn main() { let v = vec![1u8; 1 << 40]; println!("{:p}", v.as_ptr()); }',
    "go": GO_TEMPLATE
    % "x := [][]int{}; for len(x) >= 0 { x = append(x, make([]int, 1<<36)) }; fmt.Print(x)",
    "javascript": "const x = []; for (;;) x.push(new Array(99999).fill(1.5));",
}
OUT_OF_MEMORY_SOURCES["rust2024"] = OUT_OF_MEMORY_SOURCES["rust"]


@pytest.mark.parametrize("key", CORE_KEYS)
def test_core_language_accepts_self_test(run_code, key):
    assert run_code(key, LANGUAGES[key].self_test_source, time_limit_ms=5000).verdict == "AC"


@only_bubblewrap
@pytest.mark.parametrize("key", OPTIONAL_KEYS)
def test_optional_language_accepts_self_test(run_code, key):
    assert run_code(key, LANGUAGES[key].self_test_source, time_limit_ms=5000).verdict == "AC"


@only_bubblewrap
@pytest.mark.parametrize("key", OPTIONAL_KEYS)
def test_optional_language_returns_compile_error_for_invalid_syntax(run_code, key):
    assert run_code(key, "((( nonsense").verdict == "CE"


@only_bubblewrap
@pytest.mark.parametrize("key", OPTIONAL_KEYS)
def test_optional_language_returns_memory_limit_exceeded(run_code, key):
    assert (
        run_code(key, OUT_OF_MEMORY_SOURCES[key], time_limit_ms=10_000, memory_limit_mb=64).verdict
        == "MLE"
    )


STDIO = "#include <stdio.h>\n"
JAVA_MAIN = "public static void main(String[] args) { System.out.print(3); }"
MEMOIZED = """import functools, sys, threading
sys.setrecursionlimit(10**6)
@functools.cache
def get_depth(n): return n and get_depth(n - 1) + 1
def solve(): print(get_depth(100_000) - 99_997)
"""
ACCEPTED_PROGRAMS = {
    "diagnostics that GCC 14 made errors": ("c", STDIO + """
        declared(untyped);
        static count = 3;
        print(int *value) { printf("%d", abs(*value)); return; }
        void return_value(void) { return 1; }
        int main() { char *pointer = &count; long address = pointer; print(address); }"""),
    "void main": ("c", STDIO + 'void main() { printf("3"); }'),
    "void main with arguments": ("c", STDIO + "void\nmain(int n, char **v) { putchar(n + 50); }"),
    "bare return in main": ("c", STDIO + 'main() { if (printf("3")) return; return 0; }'),
    "void main in C++": ("cpp", "#include <iostream>\nvoid main(void) { std::cout << 3; return; }"),
    "wide streams in C": ("c", r"""#include <locale.h>
        #include <wchar.h>
        int main(void) {
            int a, b; wchar_t text[9];
            setlocale(LC_ALL, ""); wscanf(L"%d%d", &a, &b);
            swprintf(text, 9, L"%d", a + b); wprintf(L"%ls\n", text);
        }"""),
    "wide streams in C++": ("cpp", """#include <bits/stdc++.h>
        int main() { int a, b; std::wcin >> a >> b; std::wcout << a + b << std::endl; }"""),
    "system header included twice": ("cpp", """#include <bits/stdc++.h>
        #include <bits/stdc++.h>
        int main() { std::cout << std::valarray<int>{1, 2}.sum(); }"""),
    "headers that only some versions include indirectly": ("cpp", """#include <functional>
        #include <iostream>
        int main() { uint64_t a[] = {3, 1}; std::sort(a, a + 2); std::cout << a[1]; }"""),
    "tuple without its header": ("cpp", """#include <iostream>
        int main() { std::cout << std::get<0>(std::make_tuple(3)); }"""),
    "Java names outside ASCII": (
        "java",
        f"package 作业.{'长' * 30}; public class Bài$1 {{ {JAVA_MAIN} }}",
    ),
    "Java main in a nested class": (
        "java",
        f"public class A {{ long a = 1L << 40; Runnable r = () -> {{}};"
        f" static class B {{ {JAVA_MAIN} }} }}",
    ),
    "Java main of the public class": (
        "java",
        f"class A {{ {JAVA_MAIN.replace('3', '4')} }} public class B {{ {JAVA_MAIN} }}",
    ),
    "memoized recursion": ("python3", MEMOIZED + "solve()"),
    "memoized recursion in a thread": (
        "python3",
        MEMOIZED + "threading.Thread(target=solve).start()",
    ),
    "memoized recursion in a thread with a set stack size": (
        "python3",
        MEMOIZED + "threading.stack_size(1 << 26)\nthreading.Thread(target=solve).start()",
    ),
    "linked list freed in a thread": ("python3", MEMOIZED + """
class Node:
    def __init__(self, successor): self.successor = successor
def build_list(head=None):
    for _ in range(400_000): head = Node(head)
    print(3)
threading.stack_size(1 << 23)
threading.Thread(target=build_list).start()"""),
    "recursion through a generator": ("python3", """import sys
sys.setrecursionlimit(2**31 - 1)
def get_depth(n): return sum(get_depth(m) + 1 for m in [n - 1] if n)
print(get_depth(50_000) - 49_997)"""),
    "integer of 5,000 digits": ("python3", "print(str(int('3' * 5000))[0])"),
    "multiprocessing queue": ("python3", """from multiprocessing import Queue
queue = Queue()
queue.put(3)
print(queue.get())"""),
}  # fmt: skip


@pytest.mark.parametrize("name", ACCEPTED_PROGRAMS)
def test_judge_task_accepts_program(run_code, name):
    result = run_code(*ACCEPTED_PROGRAMS[name], time_limit_ms=5000)
    assert result.verdict == "AC", result


RUNTIME_ERRORS = {
    "exit code of void main": ("c", "void exit(int); void main() { exit(1); }"),
    "return value of main, with a bare return elsewhere": (
        "c",
        "int before() { return; }\nint main() { 1 / 0; return 1; }\nint after() { return; }",
    ),
    "unused large allocation": (
        "c",
        "#include <stdlib.h>\nvoid *volatile data; int main() { data = malloc(1 << 29); abort(); }",
    ),
    "unused large array": ("c", "volatile int data[1 << 27]; int main() { return data[5] + 1; }"),
}


@pytest.mark.parametrize("name", RUNTIME_ERRORS)
def test_judge_task_returns_runtime_error(run_code, name):
    assert run_code(*RUNTIME_ERRORS[name]).verdict == "RE"


@only_bubblewrap
def test_pypy_returns_runtime_error_for_exception_with_high_recursion_limit(run_code):
    assert run_code("pypy3", "import sys\nsys.setrecursionlimit(10**6)\n[][1]").verdict == "RE"


@only_docker
def test_python_keeps_c_recursion_limit_unless_program_raises_it(run_code):
    source = "a, b = [], []\na.append(a), b.append(b)\na == b"
    assert "RecursionError" in run_code("python3", source).cases[0].transcript.stderr


@only_docker
def test_python_frees_long_linked_list_without_deep_stack(run_code):
    source = """import sys
sys.setrecursionlimit(10**7)
head = None
for _ in range(1_000_000): head = (head,)
print(3)"""
    assert run_code("python3", source, time_limit_ms=5000, memory_limit_mb=72).verdict == "AC"
