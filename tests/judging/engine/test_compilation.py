from dataclasses import replace

import pytest

from judging.engine.compilation import compile_source
from judging.engine.languages import LANGUAGES
from judging.sandbox import SandboxError
from tests.factories.programs import build_cpp_program
from tests.support.sandbox_markers import only_bubblewrap


def test_compile_source_raises_sandbox_error_when_compiler_is_missing(sandbox):
    with pytest.raises(SandboxError, match="missing"):
        compile_source(
            sandbox, replace(LANGUAGES["c"], compile_command="no-such-cc"), "int main() {}"
        )


@pytest.mark.parametrize(
    ("body", "header"),
    [
        ("mt19937 random(chrono::steady_clock::now().time_since_epoch().count());", "lean"),
        ('regex_match("a", regex("a"));', "full"),
    ],
)
def test_compile_source_uses_precompiled_header(run_code, sandbox, body, header):
    run_code(*build_cpp_program(""))
    language = LANGUAGES["cpp"]
    tracing = replace(language, compile_command=language.compile_command.replace(" -c ", " -H -c "))
    assert compile_source(sandbox, tracing, build_cpp_program(body)[1]).log.startswith(
        f"! /shared/{header}/"
    )


@pytest.mark.parametrize(
    ("program", "expected_text"),
    [
        (("c", "\nint main() { oops; }"), "main.c:2:"),
        (build_cpp_program("cout << 1 / 0;"), "warning: division by zero"),
        (("python3", "\nprint(3"), "line 2"),
    ],
)
def test_compile_log_contains_diagnostic(run_code, program, expected_text):
    assert expected_text in run_code(*program).compile_log


def test_compile_log_reports_error_once_after_retry_with_full_header(run_code):
    assert run_code(*build_cpp_program("oops;")).compile_log.count("error:") == 1


@only_bubblewrap
@pytest.mark.parametrize(
    ("language", "source", "message"),
    [
        ("go", "package sum\nfunc main() {}", "must be main"),
        ("rust", '#![crate_type = "lib"]\npub fn solve() {}', "`main` function not found"),
        ("java", "", "no class declares"),
        ("java", "public class Main { static void main(String[] args) {} }", "no class declares"),
        ("java", "public class Main { public static void main(int n) {} }", "no class declares"),
        ("cpp", "#define int long long\nint main() {}", "must return"),
        ("cpp", "#include <bits/stdc++.h>\n" * 2 + "int main() { retrn 0; }", "retrn"),
    ],
)
def test_compile_log_names_cause_of_compile_error(run_code, language, source, message):
    result = run_code(language, source)
    assert result.verdict == "CE"
    assert message in result.compile_log


@only_bubblewrap
def test_compile_log_names_initializers_when_executable_is_too_large(run_code):
    result = run_code("c", "char data[129 << 20] = {1}; int main() { return data[9]; }")
    assert result.verdict == "CE"
    assert "nonzero initializer" in result.compile_log
