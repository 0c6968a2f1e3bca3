"""Compiling and caching jury programs, and the testlib.h that we supply."""

import pytest

from judging.engine.jury import compilation
from judging.engine.task import JuryProgramError
from tests.factories.checkers import (
    ECHO_SOLUTION,
    build_bridged_package,
    build_checker_package,
    list_verdicts_and_shares,
)
from tests.support.sandbox_markers import only_bubblewrap

TESTLIB_CHECKER = """#include "testlib.h"
int main(int argc, char *argv[]) {
    registerTestlibCmd(argc, argv);
    std::string mode = inf.readToken();
    ensure(ans.readToken() == "answer");
    if (mode == "number") ouf.readInt();
    if (mode != "spare") ensure(ouf.readToken() == mode);
    if (mode == "half") quitp(5, "so-so");
    if (mode == "seven") quit(_pc(7), "a little");
    quitf(mode == "none" ? _wa : mode == "fail" ? _fail : _ok, "I saw %s", mode.c_str());
}"""


def test_supplied_testlib_returns_standard_results(judge_package):
    inputs = "all", "half", "none", "seven", "number", "spare"
    files = build_checker_package("check.cpp", TESTLIB_CHECKER, "check.cpp", inputs)
    result = judge_package(files, ECHO_SOLUTION)
    expected = [("AC", None), ("PAC", 0.5), ("WA", None), ("PAC", 0.07), *[("WA", None)] * 2]
    assert list_verdicts_and_shares(result) == expected
    assert result.cases[2].transcript.message == "wrong answer I saw none"
    assert "format" in result.cases[4].note


def test_supplied_testlib_raises_jury_program_error_for_fail(judge_package):
    files = build_checker_package("check.cpp", TESTLIB_CHECKER, "check.cpp", ["fail"])
    with pytest.raises(JuryProgramError, match="FAIL I saw fail"):
        judge_package(files, ECHO_SOLUTION)


PORTABLE_CHECKER = """#include "testlib_themis_cms.h"
int main(int argc, char *argv[]) {
#if defined(THEMIS)
    registerTestlibThemis("Task.Inp", "Task.Out");
#elif defined(CMS)
    registerTestlibCMS(argc, argv);
#else
    registerTestlibCmd(argc, argv);
#endif
    std::string mode = inf.readToken();
    ensure(ans.readToken() == "answer");
    if (mode == "number") ouf.readInt();
    ensure(ouf.readToken() == mode);
    if (mode == "half") quitp(0.5, "one half");
    if (mode == "excess") quitp(3);
    if (mode == "pc") quit(_pc(0), "nothing");
    quitf(mode == "all" ? _ok : _wa, "mode %s", mode.c_str());
}"""


@only_bubblewrap
@pytest.mark.parametrize("convention", ["themis", "cms"])
def test_supplied_testlib_supports_vnoj_registration_functions(judge_package, convention):
    inputs = "all", "half", "excess", "none", "number", "pc"
    files = build_bridged_package(convention, PORTABLE_CHECKER, name="check.cpp", inputs=inputs)
    result = judge_package(files, ECHO_SOLUTION)
    assert list_verdicts_and_shares(result) == [
        ("AC", None),
        ("PAC", 0.5),
        ("AC", None),
        *[("WA", None)] * 3,
    ]
    assert result.cases[3].transcript.message == "wrong answer mode none"


@only_bubblewrap
def test_cms_checker_prints_own_score_despite_including_testlib(judge_package):
    source = '#include "testlib.h"\nint main() { disableFinalizeGuard(); puts("0.0"); }'
    files = build_bridged_package("cms", source, name="check.cpp", inputs=["all"])
    assert judge_package(files, ECHO_SOLUTION).verdict == "WA"


@pytest.mark.parametrize(
    ("main", "source", "dependencies"),
    [
        ("v/check.py", "from lib.u import code\nexit(code)", {"v/lib/u.py": "code = 0"}),
        (
            "v/check.c",
            '#include "inc/u.h"\nint main() { return CODE; }',
            {"v/inc/u.h": '#include "../../top.h"', "top.h": "#define CODE 0"},
        ),
    ],
)
def test_checker_finds_dependencies_in_subdirectories(judge_package, main, source, dependencies):
    files = build_bridged_package("default", source, name=main) | dependencies
    assert judge_package(files, ECHO_SOLUTION).verdict == "AC"


def test_checker_is_recompiled_only_when_its_own_header_changes(judge_package, monkeypatch):
    source = '#include "testlib.h"\nint main(void) { return OWN; }'
    files = build_checker_package("check.c", source, "check.c", ["all"]) | {
        "testlib.h": "#define OWN 1"
    }
    assert judge_package(files, ECHO_SOLUTION).verdict == "WA"
    with monkeypatch.context() as patch:
        patch.delattr(compilation, "run_compiler")
        assert judge_package(files | {"0.in": "other data"}, ECHO_SOLUTION).verdict == "WA"
    assert judge_package(files | {"testlib.h": "#define OWN 0"}, ECHO_SOLUTION).verdict == "AC"
