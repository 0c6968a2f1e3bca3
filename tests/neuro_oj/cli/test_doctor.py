import pytest

from tests.support.cli import run_noj


@pytest.fixture
def without_docker(tmp_path):
    return {"DOCKER_HOST": f"unix://{tmp_path}/absent.sock"}


def test_doctor_reports_checks_and_remedies_without_docker(without_docker):
    result = run_noj("doctor", NOJ_SANDBOX="auto", **without_docker)
    assert result.returncode == 0
    for text in ("noj images build", "ok  limits shared memory", "ok  cpp:", "uses bubblewrap"):
        assert text in result.stdout


def test_doctor_fails_when_configured_sandbox_is_unavailable(without_docker):
    assert run_noj("doctor", "--quick", NOJ_SANDBOX="docker", **without_docker).returncode == 1
