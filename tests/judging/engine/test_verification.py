import pytest
from django.conf import settings

from common.environment import ASSETS_DIR
from judging.engine.task import ProblemData
from judging.engine.verification import (
    ProgramRole,
    get_verification_error,
    list_program_refs,
    verify_program,
)
from problems.judging_options import JudgingOptions
from problems.packages.reader import read_packages
from tests.factories.packages import make_zip
from tests.support.cli import run_noj
from tests.support.sandboxes import prepare_language

EXAMPLE_PATHS = [
    path
    for kind in ("types", "formats")
    for path in sorted((ASSETS_DIR / "examples" / kind).iterdir())
]


@pytest.mark.parametrize(
    "example", EXAMPLE_PATHS, ids=lambda path: f"{path.parent.name}/{path.name}"
)
def test_verify_program_reports_no_error_for_example_package(sandbox, tmp_path, example):
    source = next(example.glob("*.xml")) if example.name == "fps" else example
    for package in read_packages(source, tmp_path):
        problem = ProblemData(package.plan, package.get_paths(), settings.CACHE_DIR)
        program_refs = list_program_refs(problem.plan)
        assert ProgramRole.SOLUTION in {program_ref.role for program_ref in program_refs}
        for program_ref in program_refs:
            prepare_language(sandbox, program_ref.get_file_and_language(problem.plan)[1])
            result = verify_program(
                sandbox, problem, program_ref, JudgingOptions(package.metadata.time_limit_ms or 300)
            )
            assert get_verification_error(problem.plan, program_ref, result) == "", result


def test_verify_command_retries_on_cpython_when_pypy_cannot_run_a_solution(tmp_path):
    solution = "import sys\nassert sys.implementation.name != 'pypy'\nprint(3)"
    files = {"problem.yaml": "", "data/secret/1.in": "1 2", "data/secret/1.ans": "3"}
    (tmp_path / "a.zip").write_bytes(make_zip(files | {"submissions/accepted/a.py": solution}))
    result = run_noj("problems", "verify", tmp_path / "a.zip", NOJ_SANDBOX="bubblewrap")
    assert (result.returncode, "a.py: AC" in result.stdout) == (0, True), result.stdout
