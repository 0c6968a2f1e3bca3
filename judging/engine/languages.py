"""The languages, as data. A worker offers one only if its `self_test_source` passes."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from judging.engine import gcc, jvm, rust
from judging.engine.java_source import get_java_template_values
from judging.engine.jvm import YOUNG_GENERATION_MB
from judging.engine.rust import INSTALL_HINT, build_compile_command
from judging.sandbox import PROGRAM_DIR, SHARED_DIR

OUTPUT_ONLY_LANGUAGE = "outputs"  # the language key of a submission to an output-only problem
CODING_LINE = re.compile(r"\A((?:.*\n)??[ \t\f]*#.*?coding[:=][ \t]*)[-\w.]+")


@dataclass(frozen=True, kw_only=True)
class Language:
    """`run_command` and `environment` are templates.

    They may use `{memory_mb}`, `{heap_mb}` and `{stack_kb}`. They and `source_name` may also use
    the values that `get_template_values` derives from the source.
    """

    key: str
    label: str
    extensions: tuple[str, ...]
    editor_mode: str
    debian_package: str
    version_command: str  # a shell command
    source_name: str
    # A shell command, run in scratch space with the source at $SOURCE and on standard input.
    # If `run_command` is None, it is a Python script instead.
    compile_command: str
    program_name: str | None = "main"  # the compiler's output; None if it only checks syntax
    run_command: tuple[str, ...] | None = (f"{PROGRAM_DIR}/main",)  # None forks the supervisor
    self_test_source: str  # prints the sum of two numbers
    environment: Mapping[str, str] = field(default_factory=dict)
    get_template_values: Callable[[str], dict[str, str]] | None = None
    # Files to build once for SHARED_DIR, such as precompiled headers, and commands that print them.
    warm_up_commands: Mapping[str, str] = field(default_factory=dict)
    # For a toolchain outside /usr: its files for SHARED_DIR, or None if the host has no usable one.
    find_host_files: Callable[[], Mapping[str, Path] | None] = dict
    install_hint: str = ""  # for a toolchain that is not installed as `debian_package`
    runtime_overhead_mb: int = 0  # added to the memory limit
    out_of_memory_marker: bytes | None = None  # what the runtime prints when its heap is full

    def encode_source(self, source: str) -> bytes:
        """Encode `source` as UTF-8, and correct a Python encoding declaration to match."""
        if self.source_name.endswith(".py"):
            source = CODING_LINE.sub(r"\1utf-8", source)
        return source.encode()


PYTHON_SYNTAX_CHECK = """import sys
sys.tracebacklimit = 0
compile(sys.stdin.buffer.read(), "main.py", "exec")"""
PYTHON_SELF_TEST = "a, b = map(int, input().split())\nprint(a + b)\n"
PYTHON_MEMORY_ERROR = b"\nMemoryError"
GO_ENVIRONMENT = "export GOCACHE=/tmp/cache CGO_ENABLED=0 GOMAXPROCS=2"
# For a package other than main, `go build` succeeds and writes an archive.
GO_BUILD = (
    'go build -o main "$SOURCE" && { test -x main ||'
    """ { echo 'main.go: the package must be main: write "package main".'; false; }; }"""
)


def _build_rust_language(*, key: str, edition: int, extensions: tuple[str, ...]) -> Language:
    return Language(
        key=key,
        label=f"Rust {edition}",
        extensions=extensions,
        editor_mode="rust",
        debian_package="rustc",
        find_host_files=rust.find_toolchain_files,
        install_hint=INSTALL_HINT,
        version_command=f"{rust.RUSTC} --version",
        source_name="main.rs",
        compile_command=build_compile_command(edition),
        out_of_memory_marker=b"memory allocation of ",
        self_test_source="""fn main() {
let mut line = String::new(); std::io::stdin().read_line(&mut line).unwrap();
println!("{}", line.split_whitespace().map(|n| n.parse::<i64>().unwrap()).sum::<i64>()); }""",
    )


_LANGUAGES = (
    Language(
        key="cpp",
        label="C++20",
        extensions=(".cpp", ".cc", ".cxx"),
        editor_mode="c_cpp",
        debian_package="g++",
        version_command="g++ --version",
        source_name="main.cpp",
        compile_command=gcc.COMPILE_CPP,
        warm_up_commands=gcc.PRECOMPILED_HEADERS,
        out_of_memory_marker=b"an instance of 'std::bad_alloc'",
        self_test_source="""#include <bits/stdc++.h>
int main() { long long a, b; std::cin >> a >> b; std::cout << a + b << '\\n'; }""",
    ),
    Language(
        key="python3",
        label="Python 3",
        extensions=(".py",),
        editor_mode="python",
        debian_package="python3",
        version_command="python3 --version",
        source_name="main.py",
        compile_command=PYTHON_SYNTAX_CHECK,
        program_name=None,
        run_command=None,
        out_of_memory_marker=PYTHON_MEMORY_ERROR,
        self_test_source=PYTHON_SELF_TEST,
    ),
    Language(
        key="c",
        label="C17",
        extensions=(".c",),
        editor_mode="c_cpp",
        debian_package="gcc",
        version_command="gcc --version",
        source_name="main.c",
        compile_command=gcc.COMPILE_C,
        self_test_source="""#include <stdio.h>
int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }""",
    ),
    Language(
        key="java",
        label="Java",
        extensions=(".java",),
        editor_mode="java",
        debian_package="default-jdk-headless",
        version_command="javac -version",
        source_name="{stem}.java",
        get_template_values=get_java_template_values,
        compile_command=jvm.COMPILE,
        program_name="main.jar",
        run_command=jvm.RUN,
        warm_up_commands=jvm.ARCHIVES,
        runtime_overhead_mb=YOUNG_GENERATION_MB + 64,
        out_of_memory_marker=b"Terminating due to java.lang.OutOfMemoryError",
        self_test_source="""public class Main { public static void main(String[] args) {
var in = new java.util.Scanner(System.in);
System.out.println(in.nextLong() + in.nextLong()); } }""",
    ),
    Language(
        key="pypy3",
        label="PyPy 3",
        extensions=(),
        editor_mode="python",
        debian_package="pypy3",
        version_command="pypy3 --version",
        source_name="main.py",
        compile_command=f"pypy3 -I -S -c '{PYTHON_SYNTAX_CHECK}'",
        program_name=None,
        run_command=("pypy3", f"{PROGRAM_DIR}/main.py"),
        environment={"PYPY_GC_NURSERY": "4MB"},  # the default follows the host's cache size
        runtime_overhead_mb=64,
        out_of_memory_marker=PYTHON_MEMORY_ERROR,
        self_test_source=PYTHON_SELF_TEST,
    ),
    _build_rust_language(key="rust2024", edition=2024, extensions=(".rs",)),
    _build_rust_language(key="rust", edition=2021, extensions=()),
    Language(
        key="go",
        label="Go",
        extensions=(".go",),
        editor_mode="golang",
        debian_package="golang-go",
        version_command="go version",
        source_name="main.go",
        compile_command=f"{GO_ENVIRONMENT}; tar xf {SHARED_DIR}/go.tar; {GO_BUILD}",
        # Since 1.20, Go ships its standard library uncompiled.
        warm_up_commands={
            "go.tar": f"{GO_ENVIRONMENT}; go build bufio fmt math/big container/heap && tar c cache"
        },
        environment={"GOMAXPROCS": "1", "GOMEMLIMIT": "{memory_mb}MiB"},
        runtime_overhead_mb=16,
        out_of_memory_marker=b"runtime: out of memory",
        self_test_source="""package main
import "fmt"
func main() { var a, b int64; fmt.Scan(&a, &b); fmt.Println(a + b) }""",
    ),
    Language(
        key="javascript",
        label="JavaScript",
        extensions=(".js",),
        editor_mode="javascript",
        debian_package="nodejs",
        version_command="node --version",
        source_name="main.js",
        compile_command='node --check "$SOURCE"',
        program_name=None,
        run_command=(
            *("node", "--max-old-space-size={memory_mb}", "--stack-size={stack_kb}"),
            f"{PROGRAM_DIR}/main.js",
        ),
        runtime_overhead_mb=64,
        out_of_memory_marker=b"JavaScript heap out of memory",
        self_test_source="""const input = require("fs").readFileSync(0, "utf8");
const [a, b] = input.split(" ").map(Number);
console.log(a + b);""",
    ),
)
LANGUAGES = {language.key: language for language in _LANGUAGES}
