"""A signed-in client for site pages, on one keep-alive connection."""

from collections.abc import Mapping
from http import HTTPStatus
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

from bench.client import TIMEOUT_S
from bench.errors import BenchError


class PageClient:
    def __init__(self, base_url: str, headers: Mapping[str, str]) -> None:
        # The overhead of `requests` would move every ratio toward 1.
        self._connection = HTTPConnection(urlsplit(base_url).netloc, timeout=TIMEOUT_S)
        self._headers = dict(headers)

    def close(self) -> None:
        """The next request connects again."""
        self._connection.close()

    def get(self, path: str) -> str:
        return self._send("GET", path, None, HTTPStatus.OK)

    def post(self, path: str, form: Mapping[str, object], expected_status: HTTPStatus) -> str:
        """Return the redirect's location, or else the response body."""
        return self._send("POST", path, urlencode(form), expected_status)

    def _send(self, method: str, path: str, body: str | None, expected_status: HTTPStatus) -> str:
        content_type = (
            {"Content-Type": "application/x-www-form-urlencoded"} if body is not None else {}
        )
        self._connection.request(method, path, body, self._headers | content_type)
        response = self._connection.getresponse()
        content = response.read()
        if response.status != expected_status:
            raise BenchError(f"{method} {path} returned {response.status}, not {expected_status}.")
        return response.getheader("Location") or content.decode(errors="replace")
