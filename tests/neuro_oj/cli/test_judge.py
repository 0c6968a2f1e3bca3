import json

import pytest

from tests.factories.packages import make_zip
from tests.factories.sum_problem import ACCEPTED_CODE, PARTIAL_CODE, build_tests_zip
from tests.support.cli import run_noj


@pytest.fixture
def run_judge(tmp_path):
    def run_command(source, *options, name="solution.py", package=None):
        (tmp_path / "tests.zip").write_bytes(package or build_tests_zip())
        (tmp_path / name).write_bytes(source)
        return run_noj("judge", tmp_path / "tests.zip", tmp_path / name, *options)

    return run_command


def test_judge_prints_json(run_judge):
    result = run_judge(PARTIAL_CODE.encode(), "--json")
    report = json.loads(result.stdout)
    assert (result.returncode, report["verdict"], report["score"]) == (1, "WA", 5000)
    assert [case["name"] for case in report["cases"]] == ["01.in", "02.in", "03.in"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_judge_accepts_source_in_windows_encoding(run_judge, encoding):
    source = f"# 读入两个整数并输出它们的和\n{ACCEPTED_CODE}".replace("\n", "\r\n")
    result = run_judge(source.encode(encoding))
    assert (result.returncode, result.stdout.splitlines()[-1]) == (0, "AC Accepted: 100/100")


def test_judge_converts_test_data_only_with_option(run_judge):
    package = make_zip({"1.in": "2\n", "1.out": "偶数\n".encode("gbk")})
    source = "print('偶数')".encode()
    assert "not UTF-8" in run_judge(source, package=package).stderr
    assert run_judge(source, "--convert-encoding", "auto", package=package).returncode == 0


@pytest.mark.parametrize(
    ("arguments", "expected_error"),
    [({"package": b"junk"}, "not a zip"), ({"name": "solution.cob"}, "--language")],
)
def test_judge_reports_invalid_argument(run_judge, arguments, expected_error):
    result = run_judge(b"x", **arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert expected_error in result.stderr
