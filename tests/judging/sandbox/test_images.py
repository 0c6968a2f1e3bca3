import pytest
from docker import APIClient

from judging.sandbox import SandboxError
from judging.sandbox.images import build_images


def test_build_images_raises_when_event_has_only_error_detail(monkeypatch):
    events = [{"errorDetail": {"code": 100, "message": "apt-get failed"}}]
    monkeypatch.setattr(APIClient, "build", lambda client, **options: events)
    with pytest.raises(SandboxError, match="apt-get failed"):
        list(build_images(base="unused"))
