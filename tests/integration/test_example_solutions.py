import pytest

from common.environment import ASSETS_DIR
from judging.engine.languages import LANGUAGES
from judging.engine.task import ProblemData
from problems.packages.reader import read_packages

SOLUTION_PATHS = sorted(ASSETS_DIR.glob("examples/*/solutions/*"))


@pytest.mark.parametrize("path", SOLUTION_PATHS, ids=lambda path: f"{path.parts[-3]}/{path.name}")
def test_example_solution_gets_verdict_in_its_file_name(run_code, tmp_path, path):
    [package] = read_packages(path.parents[1] / "tests", tmp_path)
    test_cases = ProblemData(package.plan, package.get_paths()).list_test_cases()
    [language] = [key for key in LANGUAGES if path.suffix in LANGUAGES[key].extensions]
    expected_verdict = path.stem.partition("-")[0].upper()
    time_limit_ms = 200 if expected_verdict == "TLE" else 5000
    result = run_code(language, path.read_text(), test_cases, time_limit_ms=time_limit_ms)
    assert result.verdict == expected_verdict
