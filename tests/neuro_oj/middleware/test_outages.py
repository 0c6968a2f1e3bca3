import pytest
from django.db import OperationalError


@pytest.mark.parametrize("path", ["/problems/", "/api/v1/problems"])
def test_request_returns_503_when_database_is_down(db, client, monkeypatch, path):
    def raise_connection_error(*arguments):
        raise OperationalError("connection to db.internal refused")

    client.raise_request_exception = False
    with monkeypatch.context() as patch:
        patch.setattr("django.db.backends.utils.CursorWrapper.execute", raise_connection_error)
        response = client.get(path)
    assert (response.status_code, response["Retry-After"]) == (503, "5")
    assert "Try again" in response.text
    assert "db.internal" not in response.text
