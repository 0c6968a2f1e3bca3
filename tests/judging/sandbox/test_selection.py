import pytest

from judging.sandbox import SandboxError, open_sandbox


@pytest.fixture
def without_docker(monkeypatch, tmp_path):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/absent.sock")


def test_open_sandbox_prefers_docker():
    with open_sandbox("auto") as sandbox:
        assert sandbox.name == "docker"


def test_open_sandbox_falls_back_to_bubblewrap(without_docker):
    with open_sandbox("auto") as sandbox:
        assert sandbox.name == "bubblewrap"


def test_open_sandbox_reports_each_launcher_when_none_works(without_docker, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SandboxError, match=r"(?s)docker: .*bubblewrap: .*not installed"):
        open_sandbox("auto")
