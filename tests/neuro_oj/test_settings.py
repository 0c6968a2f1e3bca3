import pytest

from tests.support.cli import run_noj


def test_deployment_check_passes_with_https_url():
    options = ("--deploy", "--fail-level=WARNING")
    result = run_noj("check", *options, NOJ_PUBLIC_URL="https://oj.example")
    assert result.stdout == "System check identified no issues (0 silenced).\n", result.stderr


@pytest.mark.parametrize(
    ("variable", "value"), [("NOJ_JUDGE_SLOTS", "two"), ("NOJ_TIME_ZONE", "Mars")]
)
def test_invalid_variable_is_reported_in_one_line(variable, value):
    [line] = run_noj("check", **{variable: value}).stderr.splitlines()
    assert line.startswith(f"{variable} must be")


@pytest.mark.parametrize(
    ("variable", "value", "expected_error"),
    [
        ("DATABASE_URL", "mysql://me:hunter2@db/oj", "DATABASE_URL must be a URL"),
        ("NOJ_BROKER_URL", "redis://:hunter2/@cache", "percent-encoded"),
        ("NOJ_EMAIL_URL", "smtp://me:hunter2@mail", "NOJ_PUBLIC_URL must be set"),
        ("NOJ_SECRET_KEY_FILE", "/nowhere", "must be a readable file"),
    ],
)
def test_invalid_url_is_reported_without_its_password(variable, value, expected_error):
    [line] = run_noj("check", **{variable: value}).stderr.splitlines()
    assert expected_error in line
    assert "hunter2" not in line
